<?php

// Whether a script written for one surface still works with another. Both are as reflect_surface() gives them.

declare(strict_types=1);

/**
 * @param array<string, array<string, mixed>> $released
 * @param array<string, array<string, mixed>> $current
 * @return list<string>
 */
function surface_breaks(array $released, array $current): array
{
    $breaks = [];
    foreach ($released as $name => $old) {
        foreach (isset($current[$name]) ? item_breaks($old, $current[$name]) : ['is gone'] as $break) {
            $breaks[] = "$name: $break";
        }
    }
    return $breaks;
}

/**
 * @param array<string, mixed> $old
 * @param array<string, mixed> $new
 * @return Generator<string>
 */
function item_breaks(array $old, array $new): Generator
{
    if ($old['kind'] !== $new['kind']) {
        yield describe_change('kind', $old['kind'], $new['kind']);
        return;
    }
    foreach ($old as $fact => $was) {
        $is = $new[$fact];
        if ($fact === 'parameters') {
            yield from parameter_breaks($was, $is);
            continue;
        }
        $isKept = match ($fact) {
            'public', 'instantiable' => $is || !$was,
            'final', 'readonly' => $was || !$is,
            'access' => ($is & $was) === $was,
            'ancestors' => !array_diff($was, $is),
            'abstract methods' => !array_diff($is, $was),
            'returns' => type_covers($was, $is),
            'type' => type_covers($was, $is) && ($old['readonly'] || type_covers($is, $was)),
            default => $is === $was,
        };
        if (!$isKept) {
            yield describe_change($fact, $was, $is);
        }
    }
}

/**
 * @param list<array<string, mixed>> $released
 * @param list<array<string, mixed>> $current
 * @return Generator<string>
 */
function parameter_breaks(array $released, array $current): Generator
{
    foreach ($released as $position => $old) {
        $new = $current[$position] ?? null;
        if ($new === null || $new['name'] !== $old['name']) {
            yield 'parameter #' . ($position + 1) . " is no longer \$$old[name]";
            continue;
        }
        foreach ($old as $fact => $was) {
            $is = $new[$fact];
            $isKept = match ($fact) {
                'type' => type_covers($is, $was),
                'optional' => $is || !$was,
                'default' => $was === null || $is === $was,
                default => $is === $was,
            };
            if (!$isKept) {
                yield "\$$old[name]: " . describe_change($fact, $was, $is);
            }
        }
    }
    foreach (array_slice($current, count($released)) as $added) {
        if (!$added['optional']) {
            yield "the new parameter \$$added[name] is required";
        }
    }
}

/** Whether every value of the type $narrow is one of the type $wide. */
function type_covers(string $wide, string $narrow): bool
{
    foreach (type_alternatives($narrow) as $inner) {
        $covers = fn (string $outer): bool => match ($outer) {
            $inner => true,
            'mixed' => $inner !== 'void' && $inner !== 'never',
            'object' => class_exists($inner) || interface_exists($inner),
            'callable' => $inner === Closure::class,
            default => is_a($inner, $outer, allow_string: true),
        };
        if (!array_filter(type_alternatives($wide), $covers)) {
            return false;
        }
    }
    return true;
}

/** @return list<string> The members of a union. Shorthands are expanded, since PHP's versions differ in their use. */
function type_alternatives(string $type): array
{
    $shorthands = ['/^\?/' => 'null|', '/\bbool\b/' => 'true|false', '/\biterable\b/' => 'Traversable|array'];
    return explode('|', preg_replace(array_keys($shorthands), $shorthands, $type));
}

function describe_change(string $fact, mixed $was, mixed $is): string
{
    $show = fn (mixed $value): string => is_string($value) ? "`$value`" : stripslashes(json_encode($value));
    return "$fact went from {$show($was)} to {$show($is)}";
}
