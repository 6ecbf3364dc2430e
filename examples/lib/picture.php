<?php

// Reads the picture that an example works on.

declare(strict_types=1);

// For each of EXIF's orientations: whether to mirror the stored pixels, and then how far to turn them to the left.
const ORIENTATIONS = [
    2 => [true, 0],
    3 => [false, 180],
    4 => [true, 180],
    5 => [true, 90],
    6 => [false, 270],
    7 => [true, 270],
    8 => [false, 90],
];

/** The picture as a viewer shows it. A camera stores a JPEG as its sensor lay, with a note of which side is up. */
function read_picture(string $path): GdImage
{
    extension_loaded('gd') || throw new RuntimeException('This example needs the gd extension (php-gd).');
    extension_loaded('exif') || throw new RuntimeException('This example needs the exif extension (php-common).');
    is_file($path) || throw new RuntimeException("$path is not a file");
    is_readable($path) || throw new RuntimeException("Cannot read $path");
    $picture = @imagecreatefromstring(file_get_contents($path))
        ?: throw new RuntimeException("$path is not a picture that GD can read");

    // This warns of every format that has no such notes.
    $notes = @exif_read_data($path, as_arrays: true);
    [$isMirrored, $degrees] = ORIENTATIONS[(int) ($notes['IFD0']['Orientation'] ?? 1)] ?? [false, 0];
    if ($isMirrored) {
        imageflip($picture, IMG_FLIP_HORIZONTAL);
    }
    return $degrees === 0 ? $picture : imagerotate($picture, $degrees, 0);
}
