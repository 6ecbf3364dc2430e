--TEST--
A kernel sees a GdImage's channels in RGBA order, and toGd() saves with its alpha
--EXTENSIONS--
gd
--FILE--
<?php
require __DIR__ . '/gd.inc';
$gpu = OpenCL\Context::default();
$picture = noise(20, 9);
$in = $gpu->image($picture, channelType: CL_UNSIGNED_INT8);
$out = $gpu->image(null, 20, 9, channelType: CL_UNSIGNED_INT8);
$gpu->build('kernel void no_red(read_only image2d_t in, write_only image2d_t out) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imageui(out, at, read_imageui(in, at) * (uint4)(0, 1, 1, 1));
}')->kernel('no_red')->run([$in, $out], [20, 9]);
ob_start();
imagepng($out->toGd());
$saved = imagecreatefromstring(ob_get_clean());
check('pixels', pixels_of($saved), array_map(fn ($pixel) => [0] + $pixel, pixels_of($picture)));
check('the original is untouched', pixels_of($picture), pixels_of(noise(20, 9)));
show_failure(fn () => $gpu->image($picture, 21));
show_failure(fn () => $gpu->image($picture, channelType: CL_FLOAT));
show_failure(fn () => $gpu->image($picture, channelOrder: CL_BGRA));
?>
--EXPECT--
pixels: ok
the original is untouched: ok
ValueError: OpenCL\Context::image(): Argument #2 ($width) must be null or the GdImage's 20, 21 given
ValueError: OpenCL\Context::image(): Argument #5 ($channelType) must be CL_UNORM_INT8 or CL_UNSIGNED_INT8 for a GdImage, 0x10de given
ValueError: OpenCL\Context::image(): Argument #4 ($channelOrder) must be CL_RGBA for a GdImage, 0x10b6 given
