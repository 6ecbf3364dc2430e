<?php

declare(strict_types=1);

use OpenCL\DType;
use OpenCL\NDArray;

$orders = (new PDO("sqlite:$argv[1]"))->query('SELECT customer, month, amount FROM orders', PDO::FETCH_ASSOC);
[$customer, $month, $amount] = NDArray::from($orders)->unstack(1);
[$customer, $month] = [$customer->astype(DType::Int64), $month->astype(DType::Int64)];
$monthly = $amount->sumBy($month);
[$ids, $labels] = $customer->uniqueInverse();
$best = $ids[$amount->sumBy($labels)->argmax()];
$large = $amount[$amount->gt($amount->quantile(0.99))];
printf("%.2f %d %d %.2f\n", $monthly->max()->item(), count($ids), $best->item(), $large->mean()->item());
