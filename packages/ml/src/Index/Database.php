<?php

declare(strict_types=1);

namespace OpenCL\ML\Index;

use Closure;
use OpenCL\DType;
use OpenCL\NDArray;
use PDO;
use PDOStatement;
use Throwable;
use WeakMap;

/**
 * An SQLite file, with transactions that nest.
 *
 * A user who may only read needs the files of SQLite's log to be there. The last connection to close deletes them,
 * unless it is read-only. So writes have a connection of their own, which always closes before the one that reads.
 *
 * @internal
 */
final class Database
{
    /** How often a read is tried while another process rebuilds the log's index, at a millisecond each. */
    private const READ_ATTEMPTS = 1000;
    private const SHORT_LOG_BYTES = 524_288;

    /** @var WeakMap<self, true>|null the databases that have written in this request */
    private static ?WeakMap $written = null;

    private readonly Connection $reader;
    private ?Connection $writer = null;
    /** How many calls of write() are under way. */
    private int $depth = 0;
    /** Whether SQLite has undone the whole transaction by itself, as it may when the disk is full. */
    private bool $aborted = false;

    public function __construct(public readonly string $path)
    {
        // Only a writer can make the file, or undo what a process left that died while making it.
        if (!file_exists($path) || file_exists("$path-journal")) {
            $this->writer();
        }
        $this->reader = new Connection($path, writes: false);
    }

    public function __destruct()
    {
        $this->closeWriter();
    }

    /**
     * @param list<int|string|bool|null> $parameters
     * @return list<list<mixed>> the rows of the result, if the statement has one
     */
    public function run(string $sql, array $parameters = []): array
    {
        return $this->query($sql, $parameters, fn (PDOStatement $result): array => $result->fetchAll(PDO::FETCH_NUM));
    }

    /**
     * The first cell of the result, or null.
     *
     * @param list<int|string|bool|null> $parameters
     */
    public function value(string $sql, array $parameters = []): mixed
    {
        return $this->run($sql, $parameters)[0][0] ?? null;
    }

    /**
     * A column of integers, streamed so that its length does not count against memory_limit.
     *
     * @param list<int|string|bool|null> $parameters
     */
    public function integers(string $sql, array $parameters = []): NDArray
    {
        return $this->query($sql, $parameters, function (PDOStatement $result): NDArray {
            $result->setFetchMode(PDO::FETCH_COLUMN, 0);
            return NDArray::from($result, DType::Int64);
        });
    }

    /** Makes a blank file shrink after deletions, and gives it a log, with which a reader waits for no writer. */
    public function prepareBlankFile(): void
    {
        // SQLite does not wait for other processes when it turns on the log, so the loop does.
        $deadline = time() + Connection::WAIT_SECONDS;
        while (true) {
            try {
                $this->writer()->exec('PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL');
                return;
            } catch (IndexException $error) {
                if ($error->getCode() !== Connection::SQLITE_BUSY || time() > $deadline) {
                    throw $error;
                }
                usleep(random_int(1000, 10_000));
            }
        }
    }

    public function isWriting(): bool
    {
        return $this->depth > 0;
    }

    /** Runs $work on one state of the database, whatever others commit meanwhile. */
    public function read(Closure $work): mixed
    {
        if ($this->isWriting()) {
            return $work();
        }
        $this->reader->exec('BEGIN');
        try {
            return $work();
        } finally {
            $this->reader->attempt('ROLLBACK');
        }
    }

    /** Runs $work as the only writer. If it throws, all that it did is undone. */
    public function write(Closure $work): mixed
    {
        $nested = $this->isWriting();
        $this->writer()->exec($nested ? 'SAVEPOINT step' : 'BEGIN IMMEDIATE');
        $this->depth++;
        try {
            $result = $work();
            $this->run($nested ? 'RELEASE step' : 'COMMIT');
            return $result;
        } catch (Throwable $error) {
            $undone = $this->writer?->attempt($nested ? 'ROLLBACK TO step; RELEASE step' : 'ROLLBACK');
            $this->aborted = $nested && !$undone;
            throw $error;
        } finally {
            $this->depth--;
        }
    }

    /** @param list<int|string|bool|null> $parameters */
    private function query(string $sql, array $parameters, Closure $fetch): mixed
    {
        if ($this->isWriting()) {
            return $this->writer()->query($sql, $parameters, $fetch);
        }
        for ($attempt = 1;; $attempt++) {
            try {
                return $this->reader->query($sql, $parameters, $fetch);
            } catch (IndexException $error) {
                // SQLite refuses a user who may only read, and does not wait, while another rebuilds the -shm file.
                $mayPass = $error->getCode() === Connection::SQLITE_READONLY && file_exists("$this->path-shm");
                if (!$mayPass || $attempt === self::READ_ATTEMPTS) {
                    throw $error;
                }
                usleep(1000);
            }
        }
    }

    private function writer(): Connection
    {
        if ($this->aborted) {
            throw new IndexException("An earlier failure has undone this transaction on $this->path");
        }
        return $this->writer ??= $this->openWriter();
    }

    private function openWriter(): Connection
    {
        $writer = new Connection($this->path, writes: true);
        // A commit must be on the disk before the files that it made needless are deleted.
        $writer->exec('PRAGMA synchronous = FULL');
        // A short log, so that no small change has to copy megabytes of earlier ones into the database.
        $writer->exec('PRAGMA wal_autocheckpoint = 64; PRAGMA journal_size_limit = ' . self::SHORT_LOG_BYTES);

        // After a fatal error PHP calls no destructor, and closes connections in any order.
        if (self::$written === null) {
            self::$written = new WeakMap();
            register_shutdown_function(self::closeWriters(...));
        }
        self::$written[$this] = true;
        return $writer;
    }

    private static function closeWriters(): void
    {
        foreach (self::$written as $database => $hasWritten) {
            $database->closeWriter();
        }
    }

    /** Empties the log into the file, unless someone else is using it. */
    private function closeWriter(): void
    {
        if ($this->writer === null) {
            return;
        }
        // Whoever opens an idle index reads all of the log, so a long one is worth a wait for searches to end.
        clearstatcache();
        $milliseconds = @filesize("$this->path-wal") > self::SHORT_LOG_BYTES ? 1000 : 0;
        $this->writer->attempt("PRAGMA busy_timeout = $milliseconds; PRAGMA wal_checkpoint(TRUNCATE)");
        $this->writer = null;
        $this->aborted = $this->isWriting();
    }
}
