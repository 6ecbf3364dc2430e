<?php

// A warm web request that builds, runs and reads a kernel, beside an empty one.

declare(strict_types=1);

use Worker\BuiltInServer;
use Worker\Fpm;

require __DIR__ . '/lib/measure.php';
require __DIR__ . '/../php-tests/worker/servers.inc';

$pages = [
    'empty' => 'echo "[]";',
    'kernel' => <<<'PHP'
        $gpu = OpenCL\Context::default();
        $saxpy = $gpu->build('kernel void saxpy(float a, global const float *x, global float *y)
            { size_t i = get_global_id(0); y[i] += a * x[i]; }')->kernel('saxpy');
        $y = $gpu->buffer([10, 20, 30]);
        $saxpy->run(['a' => 2, 'x' => $gpu->buffer([1, 2, 3]), 'y' => $y], global: 3);
        echo json_encode([$y->toArray(), cl_stats()['programs_built'], $gpu->device->name]);
        PHP,
];
[$server, $kind] = Fpm::binary() ? [new Fpm($pages), 'php-fpm'] : [new BuiltInServer($pages), '`php -S`'];

$answers = ['empty' => '[]', 'kernel' => json_encode([[12, 24, 36], 1, OpenCL\Context::default()->device->name])];
$request = fn (string $page): Closure
    => fn () => timed(fn () => $server->get($page), fn (string $answer) => $answer === $answers[$page]);
$time = medians(['empty' => $request('empty'), 'kernel' => $request('kernel')], repeats: 1001, warmUps: 20);

$work = "a warm $kind request that builds, runs and reads a kernel; no new build";
row_time_added($work, $time['kernel'], 'an empty request', $time['empty']);
