<?php

declare(strict_types=1);

namespace OpenCL\ML\Encoder;

use OpenCL\Exception;
use OpenCL\ML\Hub\ModelFiles;
use OpenCL\ML\ModelException;
use OpenCL\OnnxModel;

/** Finds a model's ONNX file, and loads it with the files of its external data. */
final class OnnxFile
{
    private const PLACES = ['onnx/model.onnx', 'model.onnx'];

    /** How protobuf spells the entry that names a tensor's file. The name's length and the name follow. */
    private const LOCATION = '/\x0a\x08location\x12([\x01-\x7f]|[\x80-\xff]\x01)/';
    private const LONGEST_NAME = 255;
    private const CHUNK = 1 << 20;

    public static function find(ModelFiles $files): ?string
    {
        return array_values(array_filter(self::PLACES, $files->has(...)))[0] ?? null;
    }

    public static function load(ModelFiles $files, string $file): OnnxModel
    {
        $path = $files->path($file);
        try {
            return self::read($path);
        } catch (ModelException) {
            // Its data may still be on the hub. The search for their names reads the whole file, so it is done last.
            foreach (self::dataFiles($path) as $location) {
                $files->path(dirname($file) . "/$location");
            }
            return self::read($path);
        }
    }

    private static function read(string $path): OnnxModel
    {
        try {
            return OnnxModel::load($path);
        } catch (Exception $error) {
            throw new ModelException($error->getMessage(), previous: $error);
        }
    }

    /** @return array<string> */
    private static function dataFiles(string $path): array
    {
        $names = [];
        for ($start = 0; $start < filesize($path); $start += self::CHUNK) {
            // Chunks overlap, so that each entry is whole in the one where it begins.
            $bytes = (string) @file_get_contents($path, offset: $start, length: self::CHUNK + 2 * self::LONGEST_NAME);
            preg_match_all(self::LOCATION, $bytes, $entries, PREG_SET_ORDER | PREG_OFFSET_CAPTURE);
            foreach ($entries as [[$entry, $offset], [$length]]) {
                if ($offset < self::CHUNK) {
                    $names[] = substr($bytes, $offset + strlen($entry), ord($length[0]));
                }
            }
        }
        return array_unique($names);
    }
}
