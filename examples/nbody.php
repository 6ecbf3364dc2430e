<?php

// Moves a cluster of stars under gravity, as an array of structs: nbody.php [BODIES [STEPS]]
// Gravity conserves energy, so the printed total shows how accurate the steps are.

declare(strict_types=1);

use OpenCL\Type;

const TIME_STEP = 0.005;
/** Added to each squared distance, so that a close pair pulls with a finite force. */
const SOFTENING = 0.01;

// One step is half a drift, a kick, and half a drift: the leapfrog method.
const SOURCE = <<<'CL'
    kernel void drift(global Body *bodies, float time)
    {
        global Body *body = &bodies[get_global_id(0)];
        body->position += time * body->velocity;
    }

    kernel void kick(global Body *bodies, float time, float softening)
    {
        global Body *body = &bodies[get_global_id(0)];
        float3 pull = 0;
        for (size_t other = 0; other < get_global_size(0); other++) {
            float3 gap = bodies[other].position - body->position;
            float nearness = rsqrt(dot(gap, gap) + softening);
            pull += bodies[other].mass * nearness * nearness * nearness * gap;
        }
        body->velocity += time * pull;
    }
    CL;

/** @return list<float> */
function random_vector(float $reach): array
{
    return array_map(fn (): float => $reach * (2 * mt_rand() / mt_getrandmax() - 1), range(1, 3));
}

/** @param list<array{position: list<float>, velocity: list<float>, mass: float}> $bodies */
function report(int $step, array $bodies): void
{
    $kinetic = $potential = 0.0;
    foreach ($bodies as $index => ['position' => [$x, $y, $z], 'velocity' => [$u, $v, $w], 'mass' => $mass]) {
        $kinetic += $mass * ($u * $u + $v * $v + $w * $w) / 2;
        foreach (array_slice($bodies, 0, $index) as ['position' => [$a, $b, $c], 'mass' => $otherMass]) {
            $potential -= $mass * $otherMass / sqrt(($x - $a) ** 2 + ($y - $b) ** 2 + ($z - $c) ** 2 + SOFTENING);
        }
    }
    printf("step %5d: kinetic %.5f, potential %.5f, total %.5f\n", $step, $kinetic, $potential, $kinetic + $potential);
}

// A failed cl_* call warns and returns false. This script stops at the first.
set_error_handler(function (int $level, string $message): never {
    fwrite(STDERR, "$message\n");
    exit(1);
}, E_WARNING);

[$count, $steps] = [(int) ($argv[1] ?? 1024), (int) ($argv[2] ?? 400)];
if ($count < 1 || $steps < 1) {
    fwrite(STDERR, "Usage: nbody.php [BODIES [STEPS]]\n");
    exit(2);
}

// One description gives both the kernel's typedef and the bytes' layout.
$body = Type::struct('Body', ['position' => 'float3', 'velocity' => 'float3', 'mass' => 'float']);
mt_srand(1);
$bodies = array_map(
    fn (): array => ['position' => random_vector(1), 'velocity' => random_vector(0.3), 'mass' => 1 / $count],
    range(1, $count),
);

$device = OpenCL\Context::default()->device;
$context = cl_create_context($device);
$queue = cl_create_command_queue($context);
$program = cl_create_program_with_source($context, [$body->declaration(), SOURCE]);
cl_build_program($program);
$buffer = cl_create_buffer($context, CL_MEM_READ_WRITE, $count * $body->size, cl_pack($body, $bodies));

$drift = cl_create_kernel($program, 'drift');
cl_set_kernel_arg($drift, 0, $buffer);
cl_set_kernel_arg($drift, 1, TIME_STEP / 2);
$kick = cl_create_kernel($program, 'kick');
cl_set_kernel_arg($kick, 0, $buffer);
cl_set_kernel_arg($kick, 1, TIME_STEP);
cl_set_kernel_arg($kick, 2, SOFTENING);

echo "$count bodies of $body->size bytes on $device->name\n";
report(0, $bodies);
for ($step = 1; $step <= $steps; $step++) {
    foreach ([$drift, $kick, $drift] as $kernel) {
        cl_enqueue_nd_range_kernel($queue, $kernel, $count);
    }
    if ($step % 100 === 0 || $step === $steps) {
        report($step, cl_unpack($body, cl_enqueue_read_buffer($queue, $buffer)));
    }
}
