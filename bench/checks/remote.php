<?php

// Searches a catalog on two other hosts, and then kills one of them. remote.sh starts the servers and runs this:
// remote.php [idle|busy]

declare(strict_types=1);

use OpenCL\Context;
use OpenCL\Device;
use OpenCL\NDArray;

require __DIR__ . '/../../examples/lib/ShardedCatalog.php';

const PATIENCE = 60;

function expect(string $claim, bool $holds, mixed $seen): void
{
    printf("%-5s %s: %s\n", $holds ? 'ok' : 'WRONG', $claim, json_encode($seen));
    $holds || exit(1);
}

/** What $work throws, and how soon. */
function failure_of(callable $work): ?string
{
    $start = microtime(true);
    try {
        $work();
        return null;
    } catch (OpenCL\Exception $error) {
        return sprintf('%s, after %.1f s', $error->getMessage(), microtime(true) - $start);
    }
}

// Nothing handles this signal, so it ends a process that hangs.
pcntl_alarm(PATIENCE);
$devices = Device::all();
expect('there are two devices', count($devices) === 2, array_column($devices, 'name'));

mt_srand(1);
$draw = fn (): array => array_map(fn (): int => mt_rand(-1000, 1000), range(1, 32));
[$rows, $query] = [array_map($draw, range(1, 5001)), $draw()];
$score = fn (array $row): int => array_sum(array_map(fn (int $a, int $b): int => $a * $b, $row, $query));
$scores = array_map($score, $rows);
arsort($scores);

$catalog = new ShardedCatalog(NDArray::from($rows), $devices);
$search = fn (): array => $catalog->search(NDArray::from($query), 5);
expect('the shards find what PHP does', $search() === array_slice($scores, 0, 5, preserve_keys: true), $search());

// Each header includes the other, and the source includes one of them twice.
mkdir($folder = sys_get_temp_dir() . '/opencl-remote-' . bin2hex(random_bytes(6)));
$headers = [
    "$folder/a.h" => "#pragma once\n#include \"b.h\"\nint seven(void) { return SIX + 1; }",
    "$folder/b.h" => "#ifndef SIX\n#define SIX 6\n#include \"a.h\"\n#endif\n",
];
array_map(file_put_contents(...), array_keys($headers), $headers);
$gpu = new Context($devices[0]);
$source = "#include <a.h>\n#include <a.h>\nkernel void answer(global int *out) { *out = FACTOR * seven(); }";
$program = $gpu->build($source, ['-I', $folder], defines: ['FACTOR' => 'SIX']);
$program->kernel('answer')->run([$out = $gpu->buffer(1, 'int')], global: 1);
$mistake = failure_of(fn (): OpenCL\Program => $gpu->build($source, ['-I', $folder]));
array_map(unlink(...), array_keys($headers));
rmdir($folder);
expect("this host's files can be included", $out->toArray() === [42], $out->toArray());
expect('and a mistake keeps its line', str_contains((string) $mistake, 'source:3:'), $mistake);

$kill = 'kill -KILL ' . (int) getenv('LAST_SERVER');
if (($argv[1] ?? 'idle') === 'busy') {
    $gpu = new Context($devices[1]);
    $flag = $gpu->buffer([1], 'int');
    $gpu->build('kernel void spin(volatile global int *flag) { while (*flag); }')
        ->kernel('spin')->run([$flag], global: 1);
    $killer = popen("sleep 2; $kill", 'r');
    $failure = failure_of($flag->toArray(...));
    expect('a wait for a server that dies throws', $failure !== null, $failure);
} else {
    exec("$kill; sleep 1");
}
foreach (['a search with a dead server throws', 'so does the next'] as $claim) {
    $failure = failure_of($search);
    expect($claim, $failure !== null, $failure);
}
$failure = failure_of(fn (): int => NDArray::arange(100)->sum()->item());
expect('so does work on the other server', $failure !== null, $failure);
