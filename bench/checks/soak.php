<?php

// Many requests to php-fpm, some of which die with commands in flight: ./dev run bench/checks/soak.php [REQUESTS]

declare(strict_types=1);

require __DIR__ . '/../../php-tests/worker/fpm/soak.inc';

const MOST_GROWTH_MEGABYTES = 2;

$requests = (int) ($argv[1] ?? 20_000);
$ledger = Worker\soak($requests);

echo "| worker | requests | resident MB after a quarter | half | three quarters | at the end |\n";
echo "| --- | --- | --- | --- | --- | --- |\n";
foreach ($ledger->kilobytes as $pid => $kilobytes) {
    $megabytesAt = fn (int $quarter): float => $kilobytes[intdiv((count($kilobytes) - 1) * $quarter, 4)] / 1024;
    printf("| $pid | %d | %.1f | %.1f | %.1f | %.1f |\n", count($kilobytes), ...array_map($megabytesAt, [1, 2, 3, 4]));
    if ($megabytesAt(4) - $megabytesAt(2) > MOST_GROWTH_MEGABYTES) {
        $ledger->problems[] = "worker $pid grew in the second half";
    }
}
foreach (array_slice($ledger->problems, 0, 10) as $problem) {
    echo "$problem\n";
}
printf("%d requests, %d problems\n", $requests, count($ledger->problems));
exit($ledger->problems ? 1 : 0);
