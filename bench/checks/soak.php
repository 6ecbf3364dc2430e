<?php

// Many requests to php-fpm, some of which die with commands in flight: ./dev run bench/checks/soak.php [REQUESTS]

declare(strict_types=1);

require __DIR__ . '/../../php-tests/worker/fpm/soak.inc';

const MOST_GROWTH_MEGABYTES = 2;

$requests = (int) ($argv[1] ?? 20_000);
$ledger = Worker\soak($requests);

echo "| worker | requests | mean resident MB: first quarter | second | third | last |\n";
echo "| --- | --- | --- | --- | --- | --- |\n";
foreach ($ledger->kilobytes as $pid => $kilobytes) {
    $quarters = array_chunk($kilobytes, (int) ceil(count($kilobytes) / 4));
    $means = array_map(fn (array $quarter): float => round(array_sum($quarter) / count($quarter) / 1024, 1), $quarters);
    echo '| ', implode(' | ', [$pid, count($kilobytes), ...$means]), " |\n";
    if (count($means) === 4 && $means[3] - $means[1] > MOST_GROWTH_MEGABYTES) {
        $ledger->problems[] = "worker $pid grew from the second quarter to the last";
    }
}
foreach (array_slice($ledger->problems, 0, 10) as $problem) {
    echo "$problem\n";
}
printf("%d requests, %d problems\n", $requests, count($ledger->problems));
exit($ledger->problems ? 1 : 0);
