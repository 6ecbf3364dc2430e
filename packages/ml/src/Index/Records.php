<?php

declare(strict_types=1);

namespace OpenCL\ML\Index;

use OpenCL\ML\Hit;
use OpenCL\NDArray;

/**
 * The ids and the metadata, and which slot holds the vector of each record.
 *
 * @internal
 */
final class Records
{
    public function __construct(private readonly Database $database)
    {
    }

    public function add(int $slot, int|string $id, string $json): void
    {
        $this->database->run('INSERT INTO records VALUES (?, ?, ?, ?)', [$slot, "$id", (int) is_int($id), $json]);
        foreach (Field::allOf(Json::decode($json)) as $key => $field) {
            $this->database->run(
                "INSERT OR IGNORE INTO fields VALUES (?, $field->placeholder, ?)",
                [$key, $field->parameter, $slot],
            );
        }
    }

    /**
     * @param list<int|string> $ids
     * @return list<int> the slots of those that were there
     */
    public function remove(array $ids): array
    {
        $slots = [];
        foreach ($ids as $id) {
            foreach ($this->database->run('SELECT slot, metadata FROM records WHERE id = ?', ["$id"]) as $row) {
                $this->removeAt(...$row);
                $slots[] = $row[0];
            }
        }
        return $slots;
    }

    public function move(int $from, int $to): void
    {
        [$id, $json] = $this->at($from);
        $this->removeAt($from, $json);
        $this->add($to, $id, $json);
    }

    /** @return array<mixed>|null */
    public function metadataOf(int|string $id): ?array
    {
        $json = $this->database->value('SELECT metadata FROM records WHERE id = ?', ["$id"]);
        return $json === null ? null : Json::decode($json);
    }

    public function hit(int $slot, float $score): Hit
    {
        [$id, $json] = $this->at($slot);
        return new Hit($id, $score, Json::decode($json));
    }

    /** @return list<int|string> */
    public function idsAt(NDArray $slots): array
    {
        $ids = [];
        foreach ($slots->toArray() as $slot) {
            [[$id, $isInt]] = $this->database->run('SELECT id, id_is_int FROM records WHERE slot = ?', [$slot]);
            $ids[] = $isInt ? (int) $id : $id;
        }
        return $ids;
    }

    /** The slots in use, in order. */
    public function slots(int $first = 0, int $last = PHP_INT_MAX, int $limit = PHP_INT_MAX): NDArray
    {
        return $this->database->integers(
            'SELECT slot FROM records WHERE slot BETWEEN ? AND ? ORDER BY slot LIMIT ?',
            [$first, $last, $limit],
        );
    }

    /** @return array{int|string, string} the id, and the metadata as JSON */
    private function at(int $slot): array
    {
        $sql = 'SELECT id, id_is_int, metadata FROM records WHERE slot = ?';
        [[$id, $isInt, $json]] = $this->database->run($sql, [$slot]);
        return [$isInt ? (int) $id : $id, $json];
    }

    private function removeAt(int $slot, string $json): void
    {
        $this->database->run('DELETE FROM records WHERE slot = ?', [$slot]);
        foreach (Field::allOf(Json::decode($json)) as $key => $field) {
            $this->database->run(
                "DELETE FROM fields WHERE key = ? AND value = $field->placeholder AND slot = ?",
                [$key, $field->parameter, $slot],
            );
        }
    }
}
