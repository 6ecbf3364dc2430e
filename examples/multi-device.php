<?php

// Counts the primes below LIMIT on every device at once: multi-device.php [LIMIT]
// With one CPU and PoCL, POCL_DEVICES="pthread pthread" gives two devices to try it on.

declare(strict_types=1);

use OpenCL\Context;
use OpenCL\Device;

const SOURCE = <<<'CL'
    kernel void count_primes(global uint *count)
    {
        uint n = get_global_id(0);
        if (n < 2 || (n > 2 && n % 2 == 0))
            return;
        for (uint divisor = 3; divisor <= n / divisor; divisor += 2)
            if (n % divisor == 0)
                return;
        atomic_inc(count);
    }
    CL;

/** The numbers in one launch. */
const CHUNK = 1 << 16;

/** A device's share of the job. Each has its own context, so the devices may come from different drivers. */
final class Worker
{
    public int $chunks = 0;
    private readonly OpenCL\Kernel $kernel;
    private readonly OpenCL\Buffer $count;
    private readonly Context $context;
    private ?OpenCL\Event $running = null;

    public function __construct(public readonly Device $device)
    {
        $this->context = new Context($device);
        $this->kernel = $this->context->build(SOURCE)->kernel('count_primes');
        $this->count = $this->context->buffer(1, 'uint');
    }

    public function isIdle(): bool
    {
        return $this->running?->isComplete() ?? true;
    }

    public function start(int $first, int $length): void
    {
        $this->running = $this->kernel->run([$this->count], global: $length, offset: $first);
        cl_flush($this->context);
        $this->chunks++;
    }

    /** Waits for the last chunk. */
    public function primes(): int
    {
        return $this->count->toArray()[0];
    }
}

$limit = (int) ($argv[1] ?? 5_000_000);
if ($limit < 1 || $limit >= 1 << 31) {
    fwrite(STDERR, "Usage: multi-device.php [LIMIT], from 1 to 2147483647\n");
    exit(2);
}
// With no device, best() throws and says what to install.
$workers = array_map(fn (Device $device): Worker => new Worker($device), Device::all() ?: [Device::best()]);

// Whichever device is idle takes the next chunk, so a faster one does more of them.
for ($next = 0; $next < $limit; usleep(100)) {
    foreach ($workers as $worker) {
        if ($next < $limit && $worker->isIdle()) {
            $worker->start($next, min(CHUNK, $limit - $next));
            $next += CHUNK;
        }
    }
}

$total = 0;
foreach ($workers as $worker) {
    $total += $primes = $worker->primes();
    echo "{$worker->device->name}: $worker->chunks chunks, $primes primes\n";
}
echo "$total primes below $limit\n";
