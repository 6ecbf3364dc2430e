<?php

declare(strict_types=1);

namespace OpenCL\ML\Index;

use Closure;
use PDO;
use PDOException;
use PDOStatement;

/**
 * A connection to SQLite, with typed parameters and errors that say what to do.
 *
 * @internal
 */
final class Connection
{
    /** How long a writer waits for another. */
    public const WAIT_SECONDS = 60;
    public const SQLITE_BUSY = 5;
    public const SQLITE_READONLY = 8;
    public const SQLITE_CANTOPEN = 14;
    public const SQLITE_NOTADB = 26;
    private const KEPT_STATEMENTS = 64;

    private readonly PDO $pdo;
    /** @var array<string, PDOStatement> */
    private array $statements = [];

    /** @throws IndexException with SQLite's code, as all methods here do */
    public function __construct(private readonly string $path, private readonly bool $writes)
    {
        if (!extension_loaded('pdo_sqlite')) {
            throw new IndexException('VectorIndex needs the PHP extension pdo_sqlite. Debian has it in php-sqlite3');
        }
        // PHP 8.4 moved these constants to a class of their own.
        $prefix = class_exists('Pdo\Sqlite', autoload: false) ? 'Pdo\Sqlite::' : 'PDO::SQLITE_';
        $options = [PDO::ATTR_TIMEOUT => self::WAIT_SECONDS];
        if (!$writes) {
            $options[constant("{$prefix}ATTR_OPEN_FLAGS")] = constant("{$prefix}OPEN_READONLY");
        }
        try {
            $this->pdo = new PDO("sqlite:$path", options: $options);
        } catch (PDOException $error) {
            throw $this->explain($error);
        }
    }

    /**
     * @param list<int|string|bool|null> $parameters
     * @param Closure(PDOStatement): mixed $fetch
     */
    public function query(string $sql, array $parameters, Closure $fetch): mixed
    {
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

    /** Runs statements that have no parameters and no result. */
    public function exec(string $sql): void
    {
        try {
            $this->pdo->exec($sql);
        } catch (PDOException $error) {
            throw $this->explain($error);
        }
    }

    /** Like exec(), but tells of a failure and does not throw. */
    public function attempt(string $sql): bool
    {
        try {
            $this->pdo->exec($sql);
            return true;
        } catch (PDOException) {
            return false;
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
        $code = $error->errorInfo[1] ?? 0;
        $reason = $error->errorInfo[2] ?? $error->getMessage();
        $rights = $this->writes
            ? 'To change it, a user must be allowed to write to its files and to their folder'
            : 'To search, a user must be allowed to read it and its -wal and -shm files. '
                . 'If those are missing, open it once as a user who may write to its folder';
        $message = match ($code) {
            self::SQLITE_NOTADB => "$this->path is not a vector index",
            self::SQLITE_BUSY => "Another writer has held $this->path for " . self::WAIT_SECONDS . ' seconds',
            self::SQLITE_READONLY, self::SQLITE_CANTOPEN => "Cannot use the index $this->path: $reason. $rights",
            default => "Cannot use the index $this->path: $reason",
        };
        return new IndexException($message, $code, $error);
    }
}
