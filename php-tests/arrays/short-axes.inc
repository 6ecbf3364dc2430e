<?php

// Large arrays with a short axis, which kernels write out, and stencils that rebuild an array; all against NumPy.

use OpenCL\DType;
use OpenCL\NDArray;

require __DIR__ . '/arrays.inc';

// Small whole numbers, so that every order of additions gives the same floats.
$draw = fn (array $shape, int $seed) => NDArray::integers($shape, -5, 5, seed: $seed)->astype(DType::Float32)->eval();
$given = ['p' => $draw([101, 3], 1), 'q' => $draw([5003, 4], 2), 'm' => $draw([4, 4], 3), 'g' => $draw([150, 131], 4)];
['p' => $p, 'q' => $q, 'm' => $m, 'g' => $g] = $given;
$offsets = fn () => $p['None'] - $p[':, None'];
$works = [
    '((p[None] - p[:, None]) * ((p[None] - p[:, None]) ** 2).sum(2)[..., None]).sum(1)'
        => fn () => ($offsets() * ($offsets() ** 2)->sum(2)['..., None'])->sum(1),
    'abs(p[None] - p[:, None]).max(2).argmax(1)' => fn () => $offsets()->abs()->max(2)->argmax(1),
    '(q @ m)[:, :3] - (q @ m)[:, 3:]' => fn () => ($r = $q->matmul($m))[':, :3'] - $r[':, 3:'],
    'm[:3] @ q.T' => fn () => $m[':3']->matmul($q->transpose()),
    'q - q.mean(1, keepdims=True)' => fn () => $q - $q->mean(1, keepdims: true),
    'q.reshape(-1, 2, 2).prod((1, 2)) + q.min(1)' => fn () => $q->reshape([-1, 2, 2])->prod([1, 2]) + $q->min(1),
    'g + np.pad(g[:-2, 1:-1] + g[2:, 2:] - g[1:-1, 1:-1], 1)'
        => fn () => $g->with('1:-1, 1:-1', $g[':-2, 1:-1'] + $g['2:, 2:']),
    'np.concatenate([g[:, :2], g[:, 1:-1] * 2], 1)' => fn () => $g->with(':, 2:', $g[':, 1:-1'] * 2),
    'g[(q[:, 0].astype(int) * 1000).clip(1, 149) - 1, 0]'
        => fn () => $g[':, 0'][($q[':, 0']->astype(DType::Int64) * 1000)->clip(1, 149) - 1],
];
$found = $given;
$launches = [];
foreach ($works as $text => $work) {
    $launches[] = growth('kernels_launched', function () use ($work, &$found) {
        $found['result' . count($found)] = $work()->eval();
    });
}
NDArray::saveAll($file = scratch_folder() . '/short.npz', $found);
check('as in NumPy', numpy('
found = np.load(sys.argv[1])
pairs = [(text, found[f"result{4 + number}"]) for number, text in enumerate(sys.argv[2:])]
print([text for text, ours in pairs if not np.array_equal(ours, eval(text, {"np": np, **found}))], end="")
', $file, ...array_keys($works)), '[]');
check('each is one launch', $launches, array_fill(0, count($works), 1));
$past = ($q[':, 0']->astype(DType::Int64) * 1000)->clip(1, 149) + 1;
check_failure('positions just past their bounds', fn () => $g[$past], 'index 150 is out of range');
