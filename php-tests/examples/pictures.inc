<?php

// Pictures as a camera writes them.

/** A JPEG whose EXIF notes hold only the orientation. */
function camera_jpeg(GdImage $picture, int $orientation): string
{
    ob_start();
    imagejpeg($picture, quality: 100);
    $jpeg = ob_get_clean();
    // A TIFF header, and a directory with one entry: tag 0x112, which is one short.
    $notes = "Exif\0\0MM" . pack('nN', 42, 8) . pack('nnnNnnN', 1, 0x112, 3, 1, $orientation, 0, 0);
    return substr_replace($jpeg, pack('nn', 0xffe1, strlen($notes) + 2) . $notes, 2, 0);
}
