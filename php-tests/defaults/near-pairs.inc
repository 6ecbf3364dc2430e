<?php

// Distances between near points, against NumPy's long doubles.

use OpenCL\DType;
use OpenCL\NDArray;

require __DIR__ . '/../arrays/arrays.inc';

$found = [];
foreach ([DType::Float32, DType::Float64] as $type) {
    $points = NDArray::uniform([300, 384], 0, 100, $type, seed: 1);
    // Each has its own twin, and one that is a few roundings away.
    $others = NDArray::concat([$points, $points->nextafter(1000)]);
    $found += ["$type->name a" => $points, "$type->name b" => $others];
    foreach (['euclidean', 'manhattan'] as $metric) {
        $found["$type->name $metric"] = $points->cdist($others, $metric);
    }
}
NDArray::saveAll($file = scratch_folder() . '/distances.npz', $found);
check('every pair is within a few roundings of its own distance', numpy('
found, wrong = np.load(sys.argv[1]), []
for name in found:
    kind, metric = name.split()
    if metric in ("euclidean", "manhattan"):
        a, b = found[kind + " a"].astype("g"), found[kind + " b"].astype("g")
        power = 2 if metric == "euclidean" else 1
        exact = np.array([(abs(row - b) ** power).sum(1) ** (1 / power) for row in a])
        wrong.append(not np.all(abs(found[name] - exact) <= 16 * np.finfo(kind.lower()).eps * exact))
print(len(wrong) > 1, any(wrong), end="")', $file), 'True False');
