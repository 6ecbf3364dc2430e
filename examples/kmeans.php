<?php

// Groups a table's rows with Lloyd's k-means, and compares the groups with the labels: kmeans.php TABLE [K]

declare(strict_types=1);

require __DIR__ . '/lib/table.php';

[$points, $labels] = split_table(read_table($argv[1] ?? stop('Usage: kmeans.php TABLE [K]')));
$k = (int) ($argv[2] ?? 10);
($k >= 1 && $k <= count($points)) || stop('K must be between 1 and ' . count($points));

$centres = $points[":$k"];
for ($round = 1; $round <= 100; $round++) {
    $groups = $points->cdist($centres)->argmin(1);
    // The mean of an empty group is NaN.
    $means = $points->meanBy($groups, $k);
    [$previous, $centres] = [$centres, $means->isnan()->where($centres, $means)];
    if ($centres->equals($previous)) {
        break;
    }
}

$agreeing = $labels[':, None']->eq($labels->uniqueValues())->sumBy($groups)->max(1)->sum()->item();
printf("%d rounds, squared distance %.0f\n", min($round, 100), (($points - $centres[$groups]) ** 2)->sum()->item());
printf("%.1f%% of the rows have their group's commonest label\n", 100 * $agreeing / count($points));
