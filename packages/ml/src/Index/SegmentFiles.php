<?php

declare(strict_types=1);

namespace OpenCL\ML\Index;

use OpenCL\DType;
use OpenCL\Exception;
use OpenCL\NDArray;

/**
 * The folder of vectors, with one .npy file for each segment.
 *
 * A file only grows, and its header gives the shape that it will have when full. From then on it never changes, so
 * workers can map it. Rows past the size that the database knows are left from a failed write, and are never read.
 *
 * @internal
 */
final class SegmentFiles
{
    private const HEADER_BYTES = 128;

    public readonly int $rowBytes;
    private readonly string $folder;
    /** @var array<string, true> the files and folders whose changes may not have reached the disk */
    private array $unsynced = [];

    public function __construct(private readonly Format $format)
    {
        $this->folder = $format->database->path . '.vectors';
        $this->rowBytes = 4 * $format->dimensions;
    }

    /** Adds rows after those that the segment has. */
    public function append(Segment $segment, string $bytes): void
    {
        $path = $this->path($segment);
        $end = $this->offset($segment->size);
        if ($segment->size === 0) {
            $this->create($path);
        }
        $file = $this->open($segment, 'r+b');
        error_clear_last();
        $written = @ftruncate($file, $end) && fseek($file, $end) === 0 && @fwrite($file, $bytes) === strlen($bytes);
        if (!$written) {
            throw self::failure("write $path");
        }
        $this->unsynced[$path] = true;
    }

    /** Waits until all that was appended is on the disk. */
    public function sync(): void
    {
        error_clear_last();
        foreach (array_keys($this->unsynced) as $path) {
            $file = @fopen($path, 'rb');
            // Some file systems cannot sync a folder.
            if (!($file && @fsync($file)) && !is_dir($path)) {
                throw self::failure("write $path");
            }
        }
        $this->unsynced = [];
    }

    /** All rows of a segment: mapped if it is full, and else copied. */
    public function load(Segment $segment): NDArray
    {
        $file = $this->open($segment, 'rb');
        if ($segment->size === $this->format->segmentRows) {
            try {
                return NDArray::load($this->path($segment), map: true);
            } catch (Exception $error) {
                clearstatcache();
                throw is_file($this->path($segment)) ? $error : $this->missing($segment);
            }
        }
        $bytes = $this->read($file, 0, $segment->size);
        return NDArray::fromBytes($bytes, DType::Float32, [$segment->size, $this->format->dimensions]);
    }

    /** @param list<int> $rows */
    public function bytesOf(Segment $segment, array $rows): string
    {
        $file = $this->open($segment, 'rb');
        return implode(array_map(fn (int $row): string => $this->read($file, $row, 1), $rows));
    }

    /**
     * Deletes the files and rows that the database does not know. The caller must be the only writer, and must have
     * changed nothing yet.
     *
     * @param array<int, Segment> $segments all that there are, by number
     */
    public function sweep(array $segments): void
    {
        clearstatcache();
        $this->unsynced = [];
        foreach (preg_grep('/^\d+\.npy$/D', @scandir($this->folder) ?: []) as $name) {
            $segment = $segments[(int) $name] ?? null;
            $path = "$this->folder/$name";
            if ($segment === null) {
                @unlink($path);
            } elseif ($segment->size < $this->format->segmentRows && filesize($path) > $this->offset($segment->size)) {
                ftruncate($this->open($segment, 'r+b'), $this->offset($segment->size));
            }
        }
    }

    /** Writes a file with no rows. It and its folder get the database's permissions, so that the same users write. */
    private function create(string $path): void
    {
        $mode = fileperms($this->format->database->path) & 0666;
        if (!is_dir($this->folder)) {
            @mkdir($this->folder) || throw self::failure("make $this->folder");
            // Whoever may read the database may enter the folder, which keeps a set-group-ID bit that it inherited.
            @chmod($this->folder, $mode | (($mode & 0444) >> 2) | (fileperms($this->folder) & 02000));
            $this->unsynced[dirname($this->folder)] = true;
        }
        $shape = "({$this->format->segmentRows}, {$this->format->dimensions})";
        $description = "{'descr': '<f4', 'fortran_order': False, 'shape': $shape}";
        $start = "\x93NUMPY\x01\x00" . pack('v', self::HEADER_BYTES - 10);
        $header = str_pad($start . $description, self::HEADER_BYTES - 1) . "\n";
        // A file left from a failed write may still be mapped, so it is replaced and not cut.
        @unlink($path);
        if (@file_put_contents($path, $header) !== self::HEADER_BYTES) {
            throw self::failure("write $path");
        }
        @chmod($path, $mode);
        $this->unsynced[$this->folder] = true;
    }

    /** @return resource a file that has at least the rows of the segment */
    private function open(Segment $segment, string $mode)
    {
        $path = $this->path($segment);
        $file = @fopen($path, $mode);
        if ($file === false) {
            clearstatcache();
            throw file_exists($path) ? self::failure("open $path") : $this->missing($segment);
        }
        if (fstat($file)['size'] < $this->offset($segment->size)) {
            throw new IndexException("The index is damaged: $path has fewer than its $segment->size vectors");
        }
        stream_set_read_buffer($file, 0);
        return $file;
    }

    /** @param resource $file */
    private function read($file, int $firstRow, int $rows): string
    {
        fseek($file, $this->offset($firstRow));
        $bytes = (string) @fread($file, $rows * $this->rowBytes);
        return strlen($bytes) === $rows * $this->rowBytes ? $bytes : throw self::failure("read from $this->folder");
    }

    private function path(Segment $segment): string
    {
        return "$this->folder/$segment->number.npy";
    }

    private function offset(int $row): int
    {
        return self::HEADER_BYTES + $row * $this->rowBytes;
    }

    private function missing(Segment $segment): MissingSegment
    {
        return new MissingSegment("{$this->path($segment)} is missing. An index and its folder must move together");
    }

    private static function failure(string $action): IndexException
    {
        return new IndexException("Cannot $action: " . (error_get_last()['message'] ?? 'the system gave no reason'));
    }
}
