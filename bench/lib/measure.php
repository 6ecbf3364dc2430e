<?php

// Timing, and the rows of the table. All times are in seconds.

declare(strict_types=1);

/** How long $work takes. Its result goes to $check, and is freed, after the clock has stopped. */
function timed(callable $work, ?callable $check = null): float
{
    $start = hrtime(true);
    $result = $work();
    $seconds = (hrtime(true) - $start) / 1e9;
    verify($check === null || $check($result), 'a result is wrong');
    return $seconds;
}

/**
 * Repeats array work until none of it runs on the host, as a warm worker would have. It gives up after a second, since
 * small work stays on the host for good, and so does most work beside a CPU's driver.
 */
function settle_on_device(callable $work): void
{
    $gpu = OpenCL\Context::default();
    if (ini_get('opencl.array_backend') !== 'auto' || ($gpu->device->kind ?? 'cpu') === 'cpu') {
        return;
    }
    for ($batch = 1, $spent = 0.0; $spent < 1.0; $batch *= 2) {
        if (!in_array('host', array_column($gpu->profile($work), 'backend'), true)) {
            return;
        }
        $built = cl_stats()['programs_built'];
        $seconds = timed(function () use ($work, $batch): void {
            for ($turn = 0; $turn < $batch; $turn++) {
                $work();
            }
        });
        $spent += cl_stats()['programs_built'] === $built ? $seconds : 0;
    }
}

function verify(bool $holds, string $otherwise): void
{
    if (!$holds) {
        throw new RuntimeException($otherwise);
    }
}

/**
 * Each contender's median. They take turns in a rotating order, so that noise falls on all alike.
 *
 * @param array<string, callable(): float> $contenders each does the work once and returns its time
 * @return array<string, float>
 */
function medians(array $contenders, int $repeats, int $warmUps = 1): array
{
    $names = array_keys($contenders);
    $times = array_fill_keys($names, []);
    for ($round = -$warmUps; $round < $repeats; $round++) {
        foreach ($names as $name) {
            $times[$name][] = $contenders[$name]();
        }
        $names[] = array_shift($names);
    }
    return array_map(function (array $all) use ($warmUps): float {
        $counted = array_slice($all, $warmUps);
        sort($counted);
        return $counted[intdiv(count($counted), 2)];
    }, $times);
}

function show_time(float $seconds): string
{
    [$value, $unit] = abs($seconds) < 1e-4 ? [$seconds * 1e6, 'µs'] : [$seconds * 1e3, 'ms'];
    return sprintf('%.*f %s', abs($value) < 10 ? 2 : (abs($value) < 100 ? 1 : 0), $value, $unit);
}

function row(string $work, string $ours, string $peer, string $result): void
{
    echo '| ', implode(' | ', [$work, $ours, $peer, $result]), " |\n";
}

function row_time_ratio(string $work, float $ours, string $peer, float $theirs): void
{
    row($work, show_time($ours), "$peer " . show_time($theirs), sprintf('%.2f × the time', $ours / $theirs));
}

function row_speedup(string $work, float $ours, string $peer, float $theirs): void
{
    row($work, show_time($ours), "$peer " . show_time($theirs), sprintf('%.2f × as fast', $theirs / $ours));
}

function row_time_added(string $work, float $ours, string $peer, float $theirs): void
{
    row($work, show_time($ours), "$peer " . show_time($theirs), show_time($ours - $theirs) . ' more');
}
