<?php

require __DIR__ . '/../common.inc';

/**
 * Each pixel's red, green, blue and GD alpha, as GD itself reports them, with the transparent colour fully clear.
 *
 * @return list<list<int>>
 */
function pixels_of(GdImage $picture): array
{
    $pixels = [];
    for ($y = 0; $y < imagesy($picture); $y++) {
        for ($x = 0; $x < imagesx($picture); $x++) {
            $index = imagecolorat($picture, $x, $y);
            $color = imagecolorsforindex($picture, $index);
            $color['alpha'] = $index === imagecolortransparent($picture) ? 127 : $color['alpha'];
            $pixels[] = array_values($color);
        }
    }
    return $pixels;
}

/** Seeded noise that has every level of GD's alpha, unless it is $opaque. */
function noise(int $width, int $height, bool $opaque = false): GdImage
{
    mt_srand(1);
    $picture = imagecreatetruecolor($width, $height);
    imagealphablending($picture, false);
    for ($i = 0; $i < $width * $height; $i++) {
        imagesetpixel($picture, $i % $width, intdiv($i, $width), ($opaque ? 0 : $i % 128) << 24 | mt_rand(0, 0xffffff));
    }
    return $picture;
}

/** Checks the bytes that the device gets, and the way back. */
function check_both_ways(string $label, GdImage $picture): void
{
    $image = OpenCL\Context::default()->image($picture);
    check("$label, size", [$image->width, $image->height], [imagesx($picture), imagesy($picture)]);
    $asGd = fn (string $rgba) => [ord($rgba[0]), ord($rgba[1]), ord($rgba[2]), 127 - intdiv(ord($rgba[3]), 2)];
    check("$label, bytes", array_map($asGd, str_split($image->toBytes(), 4)), pixels_of($picture));
    check("$label, back", pixels_of($image->toGd()), pixels_of($picture));
}
