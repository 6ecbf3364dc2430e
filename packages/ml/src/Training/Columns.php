<?php

declare(strict_types=1);

namespace OpenCL\ML\Training;

use Generator;
use OpenCL\Context;
use OpenCL\DType;
use OpenCL\NDArray;
use Traversable;
use TypeError;
use ValueError;

/**
 * The columns of a table that a model was fitted to: their keys, and what gives each a mean of 0 and a spread of 1.
 *
 * @internal
 */
final class Columns
{
    /**
     * @param list<int|string>|null $keys null where the rows were lists
     * @param bool $isFlat whether each row was one bare number
     * @param NDArray $spread 0 for a constant column
     */
    public function __construct(
        public readonly ?array $keys,
        public readonly bool $isFlat,
        public readonly NDArray $mean,
        public readonly NDArray $spread,
    ) {
    }

    /**
     * @param iterable<mixed> $rows
     * @param string $name the argument, for errors
     * @return array{self, NDArray} the columns, and the table as `scale()` gives it
     */
    public static function learn(iterable $rows, string $name): array
    {
        [$table, $keys] = self::read($rows, $name, null);
        if ($table->size === 0) {
            throw new ValueError("$name must not be empty");
        }
        $isFlat = $table->ndim === 1;
        $table = $isFlat ? $table->expandDims(1) : $table;
        self::checkFinite($table, $name, $keys);

        // The rounding of a mean would give a constant column a tiny spread, and scaling would blow that up.
        $varies = $table->max(0)->gt($table->min(0));
        $mean = $varies->where($table->mean(0), $table[0]);
        $columns = new self($keys, $isFlat, $mean->eval(), $varies->where($table->std(0), 0)->eval());
        return [$columns, $columns->standardize($table)];
    }

    /**
     * @param iterable<mixed> $rows
     * @return NDArray [rows, columns] of `Float32`. A column that was constant taught the model nothing, and is 0.
     */
    public function scale(iterable $rows, string $name): NDArray
    {
        [$table] = self::read($rows, $name, $this->keys);
        $width = count($this->mean);
        if (count($table) === 0 || ($table->ndim === 1 && $width === 1)) {
            $table = $table->reshape([count($table), $width]);
        }
        if ($table->ndim === 1) {
            throw new ValueError("$name must be a list of rows. Put a single row within [ and ]");
        }
        if ($table->shape[1] !== $width) {
            throw new ValueError("$name must have $width columns, as in fit(), {$table->shape[1]} given");
        }
        self::checkFinite($table, $name, $this->keys);
        return $this->standardize($table);
    }

    /** @return list<mixed> rows in the units and the form of those that were learned */
    public function unscale(NDArray $scaled): array
    {
        $table = $scaled->astype(DType::Float64) * $this->spread + $this->mean;
        $rows = ($this->isFlat ? $table[':, 0'] : $table)->toArray();
        return $this->keys === null ? $rows : array_map(fn (array $row) => array_combine($this->keys, $row), $rows);
    }

    private function standardize(NDArray $table): NDArray
    {
        return $this->spread->gt(0)->where(($table - $this->mean) / $this->spread, 0)->astype(DType::Float32)->eval();
    }

    /**
     * @param iterable<mixed> $rows
     * @param list<int|string>|null $keys the cells to take from rows that have keys; by default the first row's
     * @return array{NDArray, list<int|string>|null} `Float64` with one or two axes, and the keys that were taken
     */
    private static function read(iterable $rows, string $name, ?array $keys): array
    {
        if ($rows instanceof NDArray) {
            // The weights are on the default context.
            $table = $rows->context() === Context::default() ? $rows : $rows->to(Context::default());
            [$table, $keys] = [$table->astype(DType::Float64), null];
        } else {
            [$table, $keys] = self::readRows($rows, $name, $keys);
        }
        if ($table->ndim < 1 || $table->ndim > 2) {
            throw new ValueError("$name must be rows of numbers, and has the shape " . json_encode($table->shape));
        }
        return [$table, $keys];
    }

    /**
     * @param iterable<mixed> $rows
     * @param list<int|string>|null $keys
     * @return array{NDArray, list<int|string>|null}
     */
    private static function readRows(iterable $rows, string $name, ?array $keys): array
    {
        // This lets the first row be seen, even of a cursor that can be read only once.
        $stream = (fn (): Generator => yield from $rows)();
        if (!$stream->valid()) {
            return [NDArray::zeros([0]), null];
        }
        $present = self::keysOf($stream->current());
        $keys = $present === null ? null : $keys ?? self::withoutPositions($present);
        try {
            $columns = $keys === $present ? null : $keys;
            return [NDArray::from(is_array($rows) ? $rows : $stream, DType::Float64, columns: $columns), $keys];
        } catch (TypeError | ValueError $error) {
            $message = preg_replace('/^.*?Argument #\d \(\$\w+\)/', addcslashes($name, '$'), $error->getMessage());
            throw new ($error::class)($message, previous: $error);
        }
    }

    /** @return list<int|string>|null null for a list, or for what is no row */
    private static function keysOf(mixed $row): ?array
    {
        $cells = is_object($row) && !$row instanceof Traversable ? get_object_vars($row) : $row;
        return is_array($cells) && !array_is_list($cells) ? array_keys($cells) : null;
    }

    /**
     * By default PDO gives each cell twice: by its name and by its position.
     *
     * @param list<int|string> $keys
     * @return list<int|string>
     */
    private static function withoutPositions(array $keys): array
    {
        $names = array_values(array_filter($keys, is_string(...)));
        $positions = array_values(array_filter($keys, is_int(...)));
        return $positions === array_keys($names) ? $names : $keys;
    }

    /** @param list<int|string>|null $keys */
    private static function checkFinite(NDArray $table, string $name, ?array $keys): void
    {
        if ($table->isfinite()->all()->item()) {
            return;
        }
        $place = $table->isfinite()->flatten()->argmin()->item();
        [$row, $column] = [intdiv($place, $table->shape[1]), $place % $table->shape[1]];
        $what = is_nan($table[$row][$column]->item()) ? 'NaN or null' : 'an infinity';
        $column = var_export($keys[$column] ?? $column, true);
        throw new ValueError("$name has $what in row $row, column $column. Fill it in, or leave the row out");
    }
}
