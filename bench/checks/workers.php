<?php

// What php-fpm's workers cost when they all search one catalog, copied or mapped, and how many searches they serve to
// eight clients: ./dev run bench/checks/workers.php [ROWS] [SEARCHES]

declare(strict_types=1);

use OpenCL\NDArray;
use Worker\Fpm;

require __DIR__ . '/../../php-tests/worker/servers.inc';

const CLIENTS = 8;

// A row of normal numbers is its own best match, so each answer can be checked.
const SEARCH = <<<'PHP'
    $load = fn () => OpenCL\NDArray::load($_GET['path'], map: (bool) $_GET['map']);
    $catalog = OpenCL\Context::default()->remember('catalog', $load);
    echo getmypid(), ' ', $catalog->matmul($catalog[(int) $_GET['row']])->topk(10)[1][0]->item();
    PHP;

/** Each shared page is divided among the processes that have it. */
function proportional_megabytes(int $pid): float
{
    preg_match('/^Pss:\s+(\d+)/m', file_get_contents("/proc/$pid/smaps_rollup"), $match);
    return $match[1] / 1024;
}

/** @return list<string> the seconds until all workers have answered, their megabytes, searches a second, the median */
function measure(string $path, int $workers, bool $map, int $searches): array
{
    $server = new Fpm(['search' => SEARCH], $workers, ['php_admin_value[max_execution_time] = 0']);
    $queries = fn (int $count): array => array_map(
        fn (int $row): array => ['path' => $path, 'map' => (int) $map, 'row' => $row % 1000],
        range(1, $count),
    );
    [$pids, $times] = [[], []];
    $see = function (array $query, string $answer, float $seconds) use (&$pids, &$times): void {
        preg_match("/^(\d+) $query[row]$/D", $answer, $match) || throw new RuntimeException("Wrong answer: $answer");
        [$pids[$match[1]], $times[]] = [(int) $match[1], $seconds];
    };
    for ($start = microtime(true); count($pids) < $workers;) {
        $server->load('search', $queries($workers), $workers, $see);
    }
    [$warming, $times, $start] = [microtime(true) - $start, [], microtime(true)];
    $server->load('search', $queries($searches), CLIENTS, $see);
    $rate = $searches / (microtime(true) - $start);
    sort($times);
    return [
        sprintf('%.1f s', $warming),
        sprintf('%s MB', number_format(array_sum(array_map(proportional_megabytes(...), $pids)))),
        sprintf('%.1f', $rate),
        sprintf('%.1f ms', 1000 * $times[intdiv($searches, 2)]),
    ];
}

[$rows, $searches] = [max(1000, (int) ($argv[1] ?? 1_000_000)), max(1, (int) ($argv[2] ?? 200))];
$path = sys_get_temp_dir() . '/opencl-catalog-' . bin2hex(random_bytes(6)) . '.npy';
register_shutdown_function(fn (): bool => is_file($path) && unlink($path));
NDArray::normal([$rows, 384], seed: 1)->save($path);
chmod($path, 0644);

printf("%s, a catalog of %.0f MB\n\n", OpenCL\Context::default()->device->name, filesize($path) / 2 ** 20);
// The driver's cache is filled first, as on a server that has run before.
measure($path, 1, true, 1);
echo "| pool | until all are warm | memory (PSS) | searches a second | median |\n| --- | --- | --- | --- | --- |\n";
foreach ([[8, false], [8, true], [2, false], [1, false]] as [$workers, $map]) {
    $pool = $workers . ($workers > 1 ? ' workers, ' : ' worker, ') . ($map ? 'mapped' : 'copied');
    echo '| ', implode(' | ', [$pool, ...measure($path, $workers, $map, $searches)]), " |\n";
}
