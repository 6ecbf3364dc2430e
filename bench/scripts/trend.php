<?php

declare(strict_types=1);

use OpenCL\FFT;
use OpenCL\Linalg;
use OpenCL\NDArray;

$t = NDArray::linspace(0, 1, 1_000_000);
$signal = 3 * $t + 2 + ($t * 2000 * M_PI)->sin() + ($t * $t * 1e9)->cos() / 10;
$design = NDArray::stack([$t, NDArray::ones([count($t)])], 1);
$line = Linalg::lstsq($design, $signal);
$rest = $signal - $design->matmul($line);
$smooth = $rest->convolve(NDArray::ones([50]) / 50, 'same');
printf("%.3f %d %.3f\n", $line[0]->item(), FFT::rfft($rest)->abs()->argmax()->item(), $smooth->std()->item());
