<?php

declare(strict_types=1);

namespace OpenCL\ML\Index;

use OpenCL\NDArray;
use TypeError;
use ValueError;

/**
 * A `where` array as queries of the table `fields`. Keys and values reach SQL only as parameters.
 *
 * @internal
 */
final class Filter
{
    private const SELECT = 'SELECT slot FROM fields WHERE key = ?';
    private const RANGES = ['<', '<=', '>', '>='];
    /** Far below SQLite's limit on parameters. */
    private const VALUES_IN_A_QUERY = 500;

    /** @var list<list<array{string, list<mixed>}>> conditions, each the queries of which one must find a record */
    private array $required = [];
    /** @var list<list<array{string, list<mixed>}>> conditions that a record must not meet */
    private array $excluded = [];

    /** @param array<mixed> $where */
    public function __construct(array $where)
    {
        foreach ($where as $key => $condition) {
            $hasOperators = is_array($condition) && array_filter(array_keys($condition), is_string(...)) !== [];
            $this->add((string) $key, $hasOperators ? $condition : ['=' => $condition]);
        }
    }

    public function isEmpty(): bool
    {
        return $this->required === [] && $this->excluded === [];
    }

    /** The same for equal filters, and different for others. */
    public function fingerprint(): string
    {
        return hash('sha256', serialize([$this->required, $this->excluded]));
    }

    /**
     * The slots of the records that match, in order.
     *
     * @param array{}|array{int, int} $range the first and the last slot to look at, if not all
     */
    public function slots(Database $database, array $range = []): NDArray
    {
        $inRange = $range === [] ? '' : ' AND slot BETWEEN ? AND ?';
        $run = fn (array $query): NDArray => $database->integers($query[0] . $inRange, [...$query[1], ...$range]);
        $find = fn (array $queries): NDArray => NDArray::concat(array_map($run, $queries));
        $required = $this->required ?: [[['SELECT slot FROM records WHERE 1', []]]];
        $slots = $find(array_shift($required));
        foreach ($required as $queries) {
            $slots = $slots[$slots->isin($find($queries))];
        }
        foreach ($this->excluded as $queries) {
            $slots = $slots[$slots->isin($find($queries), invert: true)];
        }
        return $slots->uniqueValues();
    }

    /** @param array<mixed> $operands by operator */
    private function add(string $key, array $operands): void
    {
        $bounds = [];
        foreach ($operands as $operator => $operand) {
            if ($operator === '=') {
                $this->required[] = self::anyOf($key, $operand);
            } elseif ($operator === '!=') {
                $this->excluded[] = self::anyOf($key, $operand);
            } elseif (in_array($operator, self::RANGES, true)) {
                $bounds[$operator] = $operand;
            } else {
                $allowed = '=, !=, <, <=, > or >=';
                throw new ValueError("An operator of \$where[\"$key\"] must be $allowed, \"$operator\" given");
            }
        }
        if ($bounds !== []) {
            $this->required[] = [self::range($key, $bounds)];
        }
    }

    /** @return list<array{string, list<mixed>}> */
    private static function anyOf(string $key, mixed $values): array
    {
        $queries = [];
        foreach (array_chunk(is_array($values) ? $values : [$values], self::VALUES_IN_A_QUERY) ?: [[]] as $chunk) {
            $fields = array_map(fn (mixed $value): Field => self::field($key, $value), $chunk);
            $placeholders = implode(', ', array_column($fields, 'placeholder'));
            $parameters = array_map(fn (Field $field): mixed => $field->parameter, $fields);
            $queries[] = [self::SELECT . " AND value IN ($placeholders)", [$key, ...$parameters]];
        }
        return $queries;
    }

    /**
     * @param array<string, mixed> $bounds by operator, each one of RANGES
     * @return array{string, list<mixed>}
     */
    private static function range(string $key, array $bounds): array
    {
        $sql = self::SELECT;
        $parameters = [$key];
        $ofStrings = is_string(reset($bounds));
        foreach ($bounds as $operator => $bound) {
            if ($ofStrings ? !is_string($bound) : !is_int($bound) && !is_float($bound)) {
                $type = get_debug_type($bound);
                throw new TypeError("The bounds of \$where[\"$key\"] must be all numbers or all strings, $type given");
            }
            if ($ofStrings && strlen($bound) > Field::LONGEST_STRING) {
                $most = Field::LONGEST_STRING;
                throw new ValueError("A bound of \$where[\"$key\"] must have at most $most bytes");
            }
            $field = self::field($key, $bound);
            $sql .= " AND value $operator $field->placeholder";
            $parameters[] = $field->parameter;
        }
        // SQLite orders numbers before strings, and those before blobs. An open end must stop at the next kind.
        if (!isset($bounds['<']) && !isset($bounds['<='])) {
            $sql .= $ofStrings ? " AND value < x''" : " AND value < ''";
        }
        if ($ofStrings && !isset($bounds['>']) && !isset($bounds['>='])) {
            $sql .= " AND value >= ''";
        }
        return [$sql, $parameters];
    }

    private static function field(string $key, mixed $value): Field
    {
        if (!is_scalar($value) && $value !== null) {
            $type = get_debug_type($value);
            throw new TypeError("A value of \$where[\"$key\"] must be a scalar or null, $type given");
        }
        if (is_float($value) && !is_finite($value)) {
            throw new ValueError("A value of \$where[\"$key\"] must be finite, " . var_export($value, true) . ' given');
        }
        return new Field($value);
    }
}
