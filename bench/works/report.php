<?php

// What works.php prints. A result has a seed, a family, a description, both times and a number of launches.

declare(strict_types=1);

/** @param array<string, mixed> $result */
function ratio(array $result): float
{
    return $result['ours'] / $result['theirs'];
}

/** @param non-empty-list<array<string, mixed>> $results */
function geometric_mean(array $results): float
{
    return exp(array_sum(array_map(fn (array $result): float => log(ratio($result)), $results)) / count($results));
}

/** @param array<string, mixed> $result */
function result_line(array $result): string
{
    ['seed' => $seed, 'family' => $family, 'launches' => $launches, 'description' => $description] = $result;
    $times = show_time($result['ours']) . ' / ' . show_time($result['theirs']);
    return sprintf('%7.2f  seed %d  %s  %s  launches %d  ', ratio($result), $seed, $family, $times, $launches)
        . $description;
}

/** @param list<array<string, mixed>> $results */
function print_summary(array $results): void
{
    if (!$results) {
        return;
    }
    usort($results, fn (array $a, array $b): int => ratio($b) <=> ratio($a));
    printf("Our time / the peer's: geometric mean %.3f, worst %.2f\n\n", geometric_mean($results), ratio($results[0]));
    $families = [];
    foreach ($results as $result) {
        $families[$result['family']][] = $result;
    }
    uasort($families, fn (array $a, array $b): int => geometric_mean($b) <=> geometric_mean($a));
    printf("%-16s %5s %7s %7s\n", 'family', 'works', 'mean', 'worst');
    foreach ($families as $family => $own) {
        printf("%-16s %5d %7.2f %7.2f\n", $family, count($own), geometric_mean($own), ratio($own[0]));
    }
    echo "\nThe worst:\n", implode("\n", array_map(result_line(...), array_slice($results, 0, 10))), "\n";
}
