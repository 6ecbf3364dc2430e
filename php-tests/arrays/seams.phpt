--TEST--
Images of few channels are padded, rolled and joined as NumPy does it
--INI--
opencl.array_backend=device
--FILE--
<?php
use OpenCL\NDArray;
require __DIR__ . '/arrays.inc';

$folder = scratch_folder();
$cases = [
    'np.concatenate([a, b], 1)' => fn ($a, $b) => NDArray::concat([$a, $b], 1),
    'np.concatenate([a, b[:, :, :1]], 2)' => fn ($a, $b) => NDArray::concat([$a, $b[':, :, :1']], 2),
    'np.pad(a, [[0, 0], [2, 7], [0, 0]])[:, 1:]' => fn ($a) => $a->pad([[0, 0], [2, 7], [0, 0]])[':, 1:'],
    'np.roll(a, 1, 1) - np.roll(b[:, :, ::-1], -2, 1)' => fn ($a, $b) => $a->roll(1, 1) - $b->flip(2)->roll(-2, 1),
    'np.roll(a, 3, 1).max((1, 2))' => fn ($a) => $a->roll(3, 1)->max([1, 2]),
];
foreach (['5, 37, 3', '2, 9, 2'] as $shape) {
    $answers = json_decode(numpy("import json\na, b = np.random.default_rng(1).integers(0, 256, (2, $shape), 'u1')
np.save(sys.argv[1] + '/both', [a, b])
print(json.dumps([eval(case).tolist() for case in sys.argv[2:]]))", $folder, ...array_keys($cases)));
    $both = NDArray::load("$folder/both.npy");
    check($shape, array_map(fn ($case) => $case($both[0], $both[1])->toArray(), array_values($cases)), $answers);
}
?>
--EXPECT--
5, 37, 3: ok
2, 9, 2: ok
