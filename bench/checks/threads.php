<?php

// Many requests to eight threads of one Apache process, some of which die with commands in flight. It needs a
// thread-safe PHP and its Apache module: ./dev run bench/checks/threads.php LIBPHP.SO [REQUESTS]

declare(strict_types=1);

use Worker\Apache;
use Worker\Ledger;

require __DIR__ . '/../../php-tests/worker/servers.inc';
require __DIR__ . '/../../php-tests/worker/ledger.inc';

const THREADS = 8;

// Each request searches a table that all threads share, and now and then takes it away from under the others.
const SEARCH = <<<'PHP'
    $n = (int) $_GET['n'];
    $table = OpenCL\Context::default()->remember('table', fn () => OpenCL\NDArray::arange(4096)->reshape([64, 64]));
    $n % 97 || OpenCL\Context::default()->forget('table');
    ($table + $n)->sum(axis: 1)->max()->item() === 260_064 + 64 * $n || exit('a wrong sum');
    PHP;

const MAKE = <<<'PHP'
    set_time_limit((int) ($_GET['limit'] ?? 0));
    $gpu = OpenCL\Context::default();
    $value = $gpu->remember($_GET['key'], function () {
        echo 'made ';
        usleep((int) ($_GET['milliseconds'] ?? 500) * 1000);
        isset($_GET['die']) && eval('function strlen() {}');
        return OpenCL\NDArray::arange(100) * 3;
    });
    $gpu->build('kernel void own(global int *v) { *v = 1; }')->kernel('own');
    echo $value->sum()->item(), ' ', cl_stats()['programs_built'];
    PHP;

const STATE = 'echo getmypid(), " ", cl_stats()["live_handles"], " ", cl_stats()["device_bytes"];';

$module = realpath($argv[1] ?? '/no such file') ?: throw new InvalidArgumentException('Name the libphp.so to load');
$pages = ['work' => SEARCH . Ledger::pages()['work'], 'make' => MAKE, 'state' => STATE];
$ledger = new Ledger(areThreads: true);
$expect = function (string $claim, bool $holds, mixed $seen) use ($ledger): void {
    printf("%-5s %s: %s\n", $holds ? 'ok' : 'WRONG', $claim, json_encode($seen));
    $holds || $ledger->problems[] = $claim;
};

$alone = (new Apache($pages, $module, THREADS))->get('make', ['key' => 'first']);
$server = new Apache($pages, $module, THREADS);
$together = array_map(fn (): mixed => $server->send('make', ['key' => 'first']), range(1, THREADS));
$answers = array_map($server->receive(...), $together);
sort($answers);
$waiters = array_fill(0, THREADS - 1, substr($alone, strlen('made ')));
$expect('eight cold threads make and build what one does', $answers === [...$waiters, $alone], $answers);

$maker = $server->send('make', ['key' => 'dying', 'die' => 1]);
usleep(200_000);
$answer = $server->get('make', ['key' => 'dying']);
$expect('a waiter takes over from a maker that dies', $answer === $alone, $answer);

$maker = $server->send('make', ['key' => 'slow', 'milliseconds' => 3000]);
usleep(200_000);
$answer = $server->get('make', ['key' => 'slow', 'limit' => 1]);
[$ready, $none] = [[$maker], null];
$isEarly = stream_select($ready, $none, $none, 0) === 0;
$expect('a waiter keeps its time limit', $isEarly && str_contains($answer, 'Maximum execution'), trim($answer));
$server->receive($maker);

$stateAfter = function (int $requests) use ($server, $ledger): string {
    $server->load('work', Ledger::queries($requests), THREADS, $ledger->enter(...));
    $server->get('work', ['n' => 1]);
    // An answer comes before its request has been cleared away.
    sleep(1);
    return $server->get('state');
};
// By then each thread has made the table, and has that kernel.
$states = [$stateAfter(10_000), $stateAfter((int) ($argv[2] ?? 100_000))];
$expect('the process, its handles and its device memory stay the same', $states[0] === $states[1], $states);

$server->reload();
$answer = $server->get('make', ['key' => 'first']);
$expect('a reload starts afresh', $answer === $alone, $answer);
sleep(2);
$expect('no process crashed', !str_contains($server->log(), 'exit signal'), substr($server->log(), -200));
exit($ledger->report(mostGrowthMegabytes: 4));
