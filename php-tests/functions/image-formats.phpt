--TEST--
Every listed format makes an image, and a colour is converted to the format
--SKIPIF--
<?php
require __DIR__ . '/functions.inc';
skip_unless_device_has(CL_DEVICE_IMAGE_SUPPORT, 'images');
?>
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context, $queue] = setup();
$pixel = ['image_type' => CL_MEM_OBJECT_IMAGE2D, 'image_width' => 1, 'image_height' => 1];
$wrong = [];
$formats = cl_get_supported_image_formats($context);
check('some are listed', count($formats) > 0, true);
foreach ($formats as $format) {
    $image = cl_create_image($context, CL_MEM_READ_WRITE, $format, $pixel);
    if (cl_enqueue_read_image($queue, $image) !== str_repeat("\0", cl_get_image_info($image, CL_IMAGE_ELEMENT_SIZE))) {
        $wrong[] = $format;
    }
}
check('pixel sizes', $wrong, []);

$fill = function (array $format, array $color) use ($context, $queue, $pixel): string {
    $image = cl_create_image($context, CL_MEM_READ_WRITE, $format, $pixel);
    cl_enqueue_fill_image($queue, $image, $color);
    return cl_enqueue_read_image($queue, $image);
};
check('float', $fill([CL_RGBA, CL_FLOAT], [0.5, -2, 3, 4]), pack('f*', 0.5, -2, 3, 4));
check('signed', $fill([CL_RGBA, CL_SIGNED_INT16], [-1, 2, -3, 4]), pack('s*', -1, 2, -3, 4));
check('normalized', $fill([CL_BGRA, CL_UNORM_INT8], [1, 0.2, 0, 1]), pack('C*', 0, 51, 255, 255));
$unknown = fn () => cl_create_image($context, 0, [CL_RGB, CL_FLOAT], $pixel);
check_failure('unsupported', $unknown, '[IMAGE_FORMAT_NOT_SUPPORTED]');
$misspelt = fn () => cl_create_image($context, 0, [CL_RGBA, CL_FLOAT], ['width' => 1]);
check_failure('unknown field', $misspelt, 'Argument #4 ($desc) ["width"] is no field');
?>
--EXPECT--
some are listed: ok
pixel sizes: ok
float: ok
signed: ok
normalized: ok
unsupported: ok
unknown field: ok
