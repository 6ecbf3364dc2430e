<?php

// Turns a good argument into a doubtful one.

namespace OpenCL\Fuzz;

// Spoiled, these would load foreign binaries, write other bytes than the fuzzer's own, or make a cycle of resources.
const NEVER_SPOILED = ['allow_raw', 'il', 'color', 'errcode', 'user_data', 'userdata'];

// Where a large number is valid and would only make the run slow.
const SIZED_BY_THE_CALLER = [
    'cl_create_buffer', 'cl_create_image', 'cl_create_pipe', 'cl_svm_alloc', 'cl_enqueue_nd_range_kernel',
    'Context::buffer', 'Context::image', 'Kernel::run',
];

function spoil(mixed $good, Pool $pool, string $function, string $parameter): mixed
{
    $again = fn (mixed $item): mixed => spoil($item, $pool, $function, $parameter);
    $ofOtherTypes = [null, true, 1.5, NAN, 'Z', [], [[]], new \stdClass()];
    return match (true) {
        is_string($good), $parameter === 'data' && !is_int($good) => spoil_text((string) $good, $pool),
        chance(8) && $parameter !== 'data' => one_of([...$ofOtherTypes, $pool->stranger()]),
        is_array($good) && $good !== [] => spoil_array($good, $again),
        is_bool($good) => !$good,
        is_float($good) => one_of([INF, -0.0, 1e308, 5e-324]),
        is_int($good), $good === null && chance(60) => spoil_number($good ?? 0, $function),
        default => $parameter === 'wait_for' ? [$pool->stranger()] : $pool->stranger($good),
    };
}

function spoil_number(int $good, string $function): int
{
    $large = in_array($function, SIZED_BY_THE_CALLER, true) ? [] : [...SLOW_BOUNDARIES, 1 << 32];
    $near = $good >> 1 << 1;
    return match (mt_rand(0, 3)) {
        0 => one_of([$good ^ 1 << mt_rand(0, 12), $near + 1, max($good, PHP_INT_MIN + 1) - 1, $near >> 1]),
        1 => one_of([...$large, ...HUGE_BOUNDARIES]),
        2 => one_of(SMALL_BOUNDARIES),
        3 => min($good, PHP_INT_MAX - 8) + mt_rand(1, 8),
    };
}

function spoil_text(string $good, Pool $pool): mixed
{
    $closing = new class ($good, $pool) {
        public function __construct(private string $text, private Pool $pool)
        {
        }

        /** Runs while the call reads its arguments, and may close one that it has read. */
        public function __toString(): string
        {
            cl_release($this->pool->remove());
            return $this->text;
        }
    };
    $cut = substr($good, 0, mt_rand(0, strlen($good)));
    return one_of(['', $cut, substr($good, 0, -1), "$good\0", "{$good}Z", "$good$good", own_bytes(5000), [], $closing]);
}

/**
 * @param non-empty-array<mixed> $good
 * @param callable(mixed): mixed $spoil
 * @return array<mixed>
 */
function spoil_array(array $good, callable $spoil): array
{
    $key = one_of(array_keys($good));
    return match (mt_rand(0, 9)) {
        0 => array_diff_key($good, [$key => 0]),
        1 => [...$good, $good[$key]],
        default => array_replace($good, [$key => $spoil($good[$key])]),
    };
}
