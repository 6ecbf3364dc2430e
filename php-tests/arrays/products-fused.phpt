--TEST--
What comes before and after a product costs no launch, and a search holds neither a copy nor all of its scores
--INI--
opencl.array_backend=device
--FILE--
<?php
use OpenCL\{Context, DType, NDArray, NN};
require __DIR__ . '/products.inc';
[$x, $w, $bias] = [made([40, 48], DType::Int8), made([48, 48], DType::Float16, 1), made([48], salt: 2)];
$layer = fn (NDArray $x) => ($x->matmul($w) + $bias)->maximum(0) + $x;
$cases = [
    '(lambda x: np.maximum(x @ made([48, 48], 1) + made([48], 2), 0) + x)(made([40, 48]) * 2)'
        => fn () => $layer($x->astype(DType::Float32) * 2),
    '(lambda h: h * (h > 0) - h * h)(made([40, 48])[[3, -1] * 9] @ made([48, 48], 1))'
        => fn () => (fn ($h) => $h * $h->gt(0) - $h * $h)($x[[3, 39, 3, 39, 3, 39, 3, 39, 3, 39, 3, 39, 3, 39, 3, 39, 3, 39]]->matmul($w, DType::Float32)),
    '(made([40, 48]) @ made([48, 48], 1)).reshape(40, 3, 16).transpose(1, 0, 2)[:, ::-2]'
        => fn () => $x->matmul($w)->reshape([40, 3, 16])->transpose([1, 0, 2])[':, ::-2'],
];
compare_products($cases);
check('launches', array_map(fn ($case) => growth('kernels_launched', fn () => $case()->eval()), array_values($cases)), [1, 1, 1]);
$input = $x->astype(DType::Float32)->eval();
check('two layers', growth('kernels_launched', fn () => $layer($layer($input))->eval()), 2);

// All scores would take 277 MB.
[$queries, $catalog] = [made([2100, 4], salt: 3), made([33000, 4], salt: 4)];
$scores = fn () => $queries->matmul($catalog->transpose());
$text = '(made([2100, 4], 3)[::50] @ made([33000, 4], 4).T)';
$before = cl_stats()['device_bytes'];
$held = $scores() * -2 + ($catalog * $catalog)->sum(1);
$nearest = $held->argmin(1)->eval();
check('memory', cl_stats()['device_bytes'] - $before < 130e6, true);
compare_products([
    "($text * -2 + (made([33000, 4], 4) ** 2).sum(1)).argmin(1)" => fn () => $nearest['::50'],
    '(made([2100, 4], 3) @ made([33000, 4], 4)[::500].T).max(0)' => fn () => $scores()->max(0)['::500'],
    "$text.argmax(1)" => fn () => $scores()->argmax(1)['::50'],
    "$text.min(1)" => fn () => $scores()->min(1)['::50'],
    "np.argsort(-$text, 1, kind='stable')[:, :3]" => fn () => $scores()->topk(3)[1]['::50'],
]);
?>
--EXPECT--
all right
launches: ok
two layers: ok
memory: ok
all right
