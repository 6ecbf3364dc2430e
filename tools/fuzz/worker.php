<?php

// Runs the rounds, and reports what succeeded.

namespace OpenCL\Fuzz;

use OpenCL\Context;

const FINISHED = 'the exit';

/** @param array<string, int> $options */
function work(array $options, string $progressFile): int
{
    $device = Context::default()->device;
    echo "Device: $device->name\n";
    $pool = new Pool();
    $recipes = context_recipes($pool) + event_recipes($pool) + buffer_recipes($pool) + image_recipes($pool)
        + svm_recipes($pool) + program_recipes($pool) + kernel_recipes($pool);
    if ($missing = array_diff(preg_grep('/^cl_/', get_extension_funcs('opencl')), array_keys($recipes))) {
        fail('no recipe calls ' . implode(', ', $missing));
    }
    $refusals = $options['replay'] ? new Refusals($options['replay'], $device->name) : null;
    $caller = new Caller($pool, fopen($progressFile, 'w'), (bool) $options['trace'], $refusals);
    $deck = deck($recipes, $options);
    for ($seed = $options['seed']; $caller->count < $options['calls']; $seed++) {
        $before = cl_stats();
        $caller->startRound($seed);
        $pool->start($device);
        $end = min($caller->count + $options['round'], $options['calls']);
        for ($turn = 0; $caller->count < $end; $turn++) {
            // Seeding each turn keeps a replay on course where the driver's timing changes one outcome.
            mt_srand(crc32("$seed $turn"));
            $name = one_of($deck);
            $caller->attempt($name, $recipes[$name][1]);
        }
        $caller->note("the round's end");
        // The last round leaves its commands, mappings and callbacks for the exit to deal with, if its seed is even.
        if ($caller->count < $options['calls'] || $seed % 2 === 1) {
            $caller->endRound();
            check_nothing_leaked($before);
        }
    }
    report($caller, array_keys($recipes));
    if ($refusals) {
        file_put_contents($progressFile . SAMPLES_SUFFIX, serialize([$refusals->samples(), $refusals->skipped]));
    }
    $caller->note(FINISHED);
    $GLOBALS['kept until the exit'] = $pool;
    return 0;
}

/**
 * Each name as often as it should come up.
 *
 * @param array<string, array{int|string, callable}> $recipes a weight, or the option that sets a group's share
 * @param array<string, int> $options
 * @return list<string>
 */
function deck(array $recipes, array $options): array
{
    $weights = array_column($recipes, 0);
    [$total, $groupSizes] = [array_sum(array_filter($weights, 'is_int')), array_count_values($weights)];
    $deck = [];
    foreach ($recipes as $name => [$weight]) {
        $share = is_int($weight) ? $weight / $total : $options[$weight] / 10_000 / $groupSizes[$weight];
        array_push($deck, ...array_fill(0, (int) ceil($share * 100_000), $name));
    }
    return $deck;
}

/** @param array<string, int> $before */
function check_nothing_leaked(array $before): void
{
    $after = cl_stats();
    foreach (['live_handles', 'device_bytes'] as $counter) {
        if ($after[$counter] !== $before[$counter]) {
            fail("$counter went from {$before[$counter]} to {$after[$counter]}");
        }
    }
}

/** @param list<string> $names */
function report(Caller $caller, array $names): void
{
    sort($names);
    foreach ($names as $name) {
        printf("%-44s %7d of %7d\n", $name, $caller->successes[$name] ?? 0, $caller->attempts[$name] ?? 0);
    }
    $succeeded = array_sum($caller->successes);
    printf("%d calls, %d succeeded, %d callbacks ran.\n", $caller->count, $succeeded, $caller->callbacksRun);
}

function fail(string $problem): never
{
    echo "\nProblem: $problem\n";
    exit(1);
}
