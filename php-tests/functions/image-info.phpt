--TEST--
Each of the six image types tells its format and size
--SKIPIF--
<?php
require __DIR__ . '/functions.inc';
skip_unless_device_has(CL_DEVICE_IMAGE_SUPPORT, 'images');
?>
--FILE--
<?php
require __DIR__ . '/images.inc';

[$context] = setup();
foreach (IMAGE_TYPES as $type => [$constant, , $fields]) {
    $image = (new SampleImage($context, $type))->handle;
    $listed = in_array(RGBA_BYTES, cl_get_supported_image_formats($context, CL_MEM_READ_WRITE, $constant), true);
    check("$type type", [$listed, cl_get_mem_object_info($image, CL_MEM_TYPE)], [true, $constant]);
    check_has("$type info", cl_get_image_info($image), [
        'format' => RGBA_BYTES,
        'element_size' => 4,
        'width' => 5,
        'height' => $fields['image_height'] ?? 0,
        'depth' => $fields['image_depth'] ?? 0,
        'array_size' => $fields['image_array_size'] ?? 0,
    ]);
}
?>
--EXPECT--
image1d_t type: ok
image1d_t info: ok
image1d_buffer_t type: ok
image1d_buffer_t info: ok
image1d_array_t type: ok
image1d_array_t info: ok
image2d_t type: ok
image2d_t info: ok
image2d_array_t type: ok
image2d_array_t info: ok
image3d_t type: ok
image3d_t info: ok
