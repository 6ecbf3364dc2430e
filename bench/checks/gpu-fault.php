<?php

// After a kernel has faulted the GPU, a worker's next request must get a working context or a clear error:
// ./dev run bench/checks/gpu-fault.php

declare(strict_types=1);

require __DIR__ . '/../../php-tests/worker/servers.inc';

if (OpenCL\Context::default()->device->kind !== 'gpu') {
    fwrite(STDERR, "This check needs a GPU: on a CPU driver a kernel's fault ends the process.\n");
    exit(2);
}

const PAGE = <<<'PHP'
    try {
        $gpu = OpenCL\Context::default();
        $store = $gpu->build('kernel void store(global int *out) { *out = 42; }')->kernel('store');
        $out = $gpu->buffer(1, 'int');
        $store->run([$_GET['how'] === 'sound' ? $out : null], 1);
        echo $_GET['how'] === 'unawaited' ? 'left running' : $out->toArray()[0];
    } catch (OpenCL\Exception $error) {
        echo 'exception: ', $error->getMessage();
    }
    PHP;

$recovered = '/^42$|^exception: .*new process/';
$passed = true;
foreach (['awaited' => '/^exception: /', 'unawaited' => '/^left running$/'] as $fault => $outcome) {
    $server = new Worker\BuiltInServer(['page' => PAGE]);
    $requests = [['sound', '/^42$/'], [$fault, $outcome], ['sound', $recovered], ['sound', $recovered]];
    foreach ($requests as [$how, $wanted]) {
        $answer = $server->get('page', ['how' => $how]);
        $isRight = (bool) preg_match($wanted, $answer);
        printf("%-5s %-9s %s\n", $isRight ? 'ok' : 'WRONG', $how, $answer);
        $passed = $passed && $isRight;
    }
    echo "\n";
}
exit($passed ? 0 : 1);
