<?php

declare(strict_types=1);

namespace OpenCL\ML\Index;

use Closure;
use OpenCL\DType;
use OpenCL\NDArray;
use PDO;
use PDOException;
use PDOStatement;
use Throwable;

/**
 * A connection to SQLite, with typed parameters and transactions that nest.
 *
 * @internal
 */
final class Database
{
    /** How long a writer waits for another. */
    private const WAIT_SECONDS = 60;
    private const SQLITE_BUSY = 5;
    private const SQLITE_READONLY = 8;
    private const SQLITE_CANTOPEN = 14;
    private const SQLITE_NOTADB = 26;
    private const KEPT_STATEMENTS = 64;

    private readonly PDO $pdo;
    /** @var array<string, PDOStatement> */
    private array $statements = [];
    /** How many calls of write() are under way. */
    private int $depth = 0;
    /** Whether SQLite has undone the whole transaction by itself, as it may when the disk is full. */
    private bool $aborted = false;

    public function __construct(public readonly string $path)
    {
        if (!extension_loaded('pdo_sqlite')) {
            throw new IndexException('VectorIndex needs the PHP extension pdo_sqlite. Debian has it in php-sqlite3');
        }
        try {
            $this->pdo = new PDO("sqlite:$path", options: [PDO::ATTR_TIMEOUT => self::WAIT_SECONDS]);
        } catch (PDOException $error) {
            throw $this->explain($error);
        }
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

    /** Turns on the write-ahead log, with which readers and a writer do not wait for each other. */
    public function useLog(): void
    {
        // SQLite does not wait for other processes in this statement, so the loop does.
        $deadline = time() + self::WAIT_SECONDS;
        while (true) {
            try {
                $this->pdo->exec('PRAGMA journal_mode = WAL');
                return;
            } catch (PDOException $error) {
                if ($error->errorInfo[1] !== self::SQLITE_BUSY || time() > $deadline) {
                    throw $this->explain($error);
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
        $this->run('BEGIN');
        try {
            return $work();
        } finally {
            $this->attempt('ROLLBACK');
        }
    }

    /** Runs $work as the only writer. If it throws, all that it did is undone. */
    public function write(Closure $work): mixed
    {
        $nested = $this->isWriting();
        $this->run($nested ? 'SAVEPOINT step' : 'BEGIN IMMEDIATE');
        $this->depth++;
        try {
            $result = $work();
            $this->run($nested ? 'RELEASE step' : 'COMMIT');
            return $result;
        } catch (Throwable $error) {
            $undone = $this->attempt($nested ? 'ROLLBACK TO step; RELEASE step' : 'ROLLBACK');
            $this->aborted = $nested && !$undone;
            throw $error;
        } finally {
            $this->depth--;
        }
    }

    /** Runs a statement that fails if SQLite has already ended the transaction. */
    private function attempt(string $sql): bool
    {
        try {
            $this->pdo->exec($sql);
            return true;
        } catch (PDOException) {
            return false;
        }
    }

    /** @param list<int|string|bool|null> $parameters */
    private function query(string $sql, array $parameters, Closure $fetch): mixed
    {
        if ($this->aborted) {
            throw new IndexException("An earlier failure has undone this transaction on $this->path");
        }
        if (count($this->statements) > self::KEPT_STATEMENTS) {
            $this->statements = [];
        }
        try {
            $statement = $this->statements[$sql] ??= $this->pdo->prepare($sql);
            foreach ($parameters as $position => $value) {
                self::bind($statement, $position + 1, $value);
            }
            $statement->execute();
            return $fetch($statement);
        } catch (PDOException $error) {
            unset($this->statements[$sql]);
            throw $this->explain($error);
        }
    }

    /** True, false and null become the blobs of their names, which equal no number and no text. */
    private static function bind(PDOStatement $statement, int $position, int|string|bool|null $value): void
    {
        match (true) {
            is_int($value) => $statement->bindValue($position, $value, PDO::PARAM_INT),
            is_string($value) => $statement->bindValue($position, $value, PDO::PARAM_STR),
            default => $statement->bindValue($position, json_encode($value), PDO::PARAM_LOB),
        };
    }

    private function explain(PDOException $error): IndexException
    {
        $reason = $error->errorInfo[2] ?? $error->getMessage();
        $message = match ($error->errorInfo[1] ?? null) {
            self::SQLITE_NOTADB => "$this->path is not a vector index",
            self::SQLITE_BUSY => "Another writer has held $this->path for " . self::WAIT_SECONDS . ' seconds',
            self::SQLITE_READONLY, self::SQLITE_CANTOPEN => "Cannot use the index $this->path: $reason. "
                . 'Even to search, a user must be allowed to write to that file and to the folder that it is in',
            default => "Cannot use the index $this->path: $reason",
        };
        return new IndexException($message, previous: $error);
    }
}
