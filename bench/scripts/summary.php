<?php

declare(strict_types=1);

$times = OpenCL\NDArray::from(array_map(fn (int $i): float => $i * 7919 % 1000 / 8, range(1, 500)));
printf("%.4f %.4f %.4f\n", $times->mean()->item(), $times->std()->item(), $times->median()->item());
