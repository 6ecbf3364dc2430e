<?php

// The steps of random programs. Each gives an expression in PHP and its twin in PyTorch, for an `x` of some shape, or
// null if it does not suit that shape. A step may add the operands `y`, `z` and `w`, which are differentiated too, and
// the constants `i` and `j`.

use OpenCL\NDArray;

function pick(array $choices): mixed
{
    return $choices[array_rand($choices)];
}

/** A shape that broadcasts to this one. */
function narrower(array $shape): array
{
    return array_map(
        fn (int $length) => mt_rand(0, 2) ? $length : 1,
        array_slice($shape, mt_rand(0, 3) ? 0 : mt_rand(0, count($shape))),
    );
}

function positions(array $shape, int $least, int $most): NDArray
{
    return NDArray::integers($shape, $least, $most, seed: mt_rand());
}

/** @return array<string, Closure> each takes the step's operands and the shape of `x` */
function gradient_steps(): array
{
    $steps = [];
    $both = fn (string $php, ?string $python = null) => fn () => [
        $php,
        $python ?? strtr($php, ['$' => '', '->' => '.']),
    ];
    foreach (explode(' ', 'neg abs square sigmoid tanh sin cos atan asinh erf floor sign') as $name) {
        $steps[$name] = $both("\$x->$name()");
    }
    foreach (explode(' ', 'exp exp2 expm1 tan sinh cosh asin acos atanh log1p') as $name) {
        $steps[$name] = $both("(\$x->tanh() * 0.8)->$name()");
    }
    foreach (explode(' ', 'sqrt log log2 log10 reciprocal acosh') as $name) {
        $steps[$name] = $both("(\$x->square() + 1.5)->$name()");
    }
    foreach (['add', 'sub', 'mul', 'minimum', 'maximum', 'logaddexp', 'copysign'] as $name) {
        $steps[$name] = function (Operands $o, array $shape) use ($both, $name) {
            $o->y = narrower($shape);
            return $both(pick(["\$x->$name(\$y)", "\$y->$name(\$x)"]))();
        };
    }
    $withY = [
        'div' => $both('$x / ($y->square() + 1)'),
        'hypot' => $both('$x->hypot($y->exp())'),
        'atan2' => $both('$x->atan2($y->exp())'),
        'pow' => $both('($x->sin() + 1.5)->pow($y->tanh())'),
        'mod' => $both('$x->mod($y->sin() + 2.1)', 'x.remainder(y.sin() + 2.1)'),
        'where' => $both('$x->gt($y)->where($x * $y, $y)', 'torch.where(x > y, x * y, y)'),
        'clip by arrays' => $both('$x->clip($y, $y + 1.25)', 'x.clamp(y, y + 1.25)'),
    ];
    foreach ($withY as $name => $texts) {
        $steps[$name] = function (Operands $o, array $shape) use ($texts) {
            $o->y = narrower($shape);
            return $texts();
        };
    }
    $steps += [
        'cbrt' => $both('($x->square() + 1)->cbrt()', '(x.square() + 1) ** (1 / 3)'),
        'power' => fn () => $both('$x->abs() ** ' . pick([0, 1, 2, 3, 2.5]))(),
        'clip' => $both('$x->clip(-1, 0.5)', 'x.clamp(-1, 0.5)'),
        'relu' => $both('NN::relu($x)', 'F.relu(x)'),
        'gelu' => $both('NN::gelu($x)', 'F.gelu(x)'),
        'tanh gelu' => $both('NN::gelu($x, "tanh")', 'F.gelu(x, approximate="tanh")'),
        'silu' => $both('NN::silu($x)', 'F.silu(x)'),
        'eval' => $both('$x->eval() * $x', 'x * x'),
        'flatten' => $both('$x->flatten()'),
        'sum of all' => $both('$x->sum()'),
        'mask' => $both('$x->flatten()[$x->flatten()->gt(0.1)]'),
        'masked write' => $both('$x->with($x->gt(0.1), 2)', 'x.masked_fill(x > 0.1, 2)'),
        'broadcast' => fn ($o, $shape) => count($shape) > 3
            ? null
            : ['$x->broadcastTo([2, ...$x->shape])', 'x.expand(2, *x.shape)'],
    ];
    return $steps + axis_steps() + matrix_steps() + layer_steps();
}

/** Steps along one axis `$a`, which has `$n` elements. */
function axis_steps(): array
{
    $keep = fn () => mt_rand(0, 1) ? ['true', 'True'] : ['false', 'False'];
    $reduction = fn (string $ours, string $theirs, int $least, string $more = '')
        => function ($o, $shape, $a, $n) use ($keep, $ours, $theirs, $least, $more) {
            [$php, $python] = $keep();
            $axes = json_encode($ours === 'prod' || mt_rand(0, 1) || $a === 0 ? $a : [0, $a]);
            return $n < $least || ($least > 0 && in_array(0, $shape))
                ? null
                : ["\$x->$ours($axes, keepdims: $php)", "x.$theirs($axes, keepdim=$python$more)"];
        };
    $steps = [
        'sum' => $reduction('sum', 'sum', 0),
        'mean' => $reduction('mean', 'mean', 1),
        'prod' => $reduction('prod', 'prod', 0),
        'max' => $reduction('max', 'amax', 1),
        'min' => $reduction('min', 'amin', 1),
        'var' => $reduction('var', 'var', 2, ', correction=0'),
        'std' => fn ($o, $shape, $a, $n) => $n < 2 || in_array(0, $shape)
            ? null
            : ["(\$x->std($a, ddof: 1) + 1)->square()", "(x.std($a) + 1).square()"],
        'norm' => fn ($o, $shape, $a, $n, $p = 0) => [
            sprintf("Linalg::vectorNorm(\$x->sin() + 2, $a, ord: %s)", $p = pick([1, 2, 3])),
            "torch.linalg.vector_norm(x.sin() + 2, $p, $a)",
        ],
        'normalize' => fn ($o, $shape, $a) => ["(\$x + 0.3)->normalize($a)", "F.normalize(x + 0.3, dim=$a)"],
        'quantile' => fn ($o, $shape, $a) => in_array(0, $shape)
            ? null
            : ["\$x->quantile(0.3, $a)", "quantile(x, 0.3, $a)"],
        'cumsum' => fn ($o, $shape, $a) => ["\$x->cumsum($a)", "x.cumsum($a)"],
        'cumprod' => fn ($o, $shape, $a) => ["\$x->cumprod($a)", "x.cumprod($a)"],
        'diff' => fn ($o, $shape, $a, $n) => $n < 1 ? null : ["\$x->diff(axis: $a)", "x.diff(dim=$a)"],
        'softmax' => fn ($o, $shape, $a) => ["NN::softmax(\$x, $a)", "x.softmax($a)"],
        'log softmax' => fn ($o, $shape, $a) => ["NN::logSoftmax(\$x, $a)", "x.log_softmax($a)"],
        'sort' => fn ($o, $shape, $a) => [
            "\$x->sort($a, descending: true)",
            "x.sort(dim=$a, descending=True, stable=True)[0]",
        ],
        'topk' => fn ($o, $shape, $a, $n, $k = 0) => [
            sprintf("\$x->topk(%d, $a)[0]", $k = mt_rand(0, $n)),
            "x.sort(dim=$a, descending=True, stable=True)[0].narrow($a, 0, $k)",
        ],
        'flip' => fn ($o, $shape, $a) => ["\$x->flip($a)", "x.flip($a)"],
        'roll' => fn ($o, $shape, $a) => ["\$x->roll(2, $a)", "x.roll(2, $a)"],
        'move' => fn ($o, $shape, $a) => ["\$x->moveaxis($a, -1)", "x.movedim($a, -1)"],
        'repeat' => fn ($o, $shape, $a, $n) => $n > 6 ? null : ["\$x->repeat(2, $a)", "x.repeat_interleave(2, $a)"],
        'slice' => function ($o, $shape, $a, $n) {
            $index = str_repeat(':, ', $a) . pick(['1:', ':-1', '::2', '1:3', '1::3', $n > 0 ? '-1' : ':']);
            return ["\$x['$index']", "x[$index]"];
        },
        'write' => function ($o, $shape, $a) {
            $index = str_repeat(':, ', $a) . pick(['1:', '::2', ':1']);
            $o->y = narrower(NDArray::zeros($shape)[$index]->shape);
            return ["\$x->with('$index', \$y * \$x['$index'])", "written(x, numpy.s_[$index], y * x[$index])"];
        },
        'concat' => function ($o, $shape, $a, $n) {
            $o->y = array_replace($shape, [$a => mt_rand(0, 2)]);
            return $n > 4 ? null : pick([
                ["NDArray::concat([\$x, \$y], $a)", "torch.cat([x, y], $a)"],
                ["NDArray::concat([\$y, \$x, \$y, \$y, \$x], $a)", "torch.cat([y, x, y, y, x], $a)"],
            ]);
        },
        'windows' => fn ($o, $shape, $a, $n) => $n < 2 || count($shape) > 3
            ? null
            : ["\$x->slidingWindow(2, $a)", "x.unfold($a, 2, 1)"],
        'take' => function ($o, $shape, $a, $n) {
            $o->i = positions([mt_rand(0, 5)], -$n, max($n - 1, 0));
            return $n === 0 ? null : ["\$x->take(\$i, $a)", "x.index_select($a, i % $n)"];
        },
        'take along' => function ($o, $shape, $a, $n) {
            $o->i = positions(array_replace($shape, [$a => mt_rand(1, 3)]), -$n, max($n - 1, 0));
            return $n === 0 ? null : ["\$x->takeAlongAxis(\$i, $a)", "x.gather($a, i % $n)"];
        },
        'add at' => function ($o, $shape) {
            [$o->i, $o->y] = [
                positions([$count = mt_rand(0, 12)], 0, max($shape[0] - 1, 0)),
                [$count, ...array_slice($shape, 1)],
            ];
            return $shape[0] === 0 ? null : ['$x->addAt($i, $y)', 'x.index_add(0, i, y)'];
        },
        'write rows' => function ($o, $shape) {
            [$o->i, $o->y] = [
                positions([$count = pick([2, 12])], 0, max($shape[0] - 1, 0)),
                [$count, ...array_slice($shape, 1)],
            ];
            return $shape[0] === 0 ? null : ['$x->with($i, $y)', 'written_rows(x, i, y)'];
        },
    ];
    foreach (['sum' => 'sum', 'mean' => 'mean', 'max' => 'amax', 'min' => 'amin'] as $ours => $theirs) {
        $steps["$ours by"] = function ($o, $shape) use ($ours, $theirs) {
            // Each of the two groups has a row.
            $o->i = NDArray::concat([NDArray::from([0, 1]), positions([max($shape[0] - 2, 0)], 0, 1)]);
            return $shape[0] < 2
                ? null
                : ["\$x->{$ours}By(\$i)", "torch.stack([x[i == group].$theirs(0) for group in [0, 1]])"];
        };
    }
    $onAnAxis = fn (Closure $step) => fn (Operands $o, array $shape) => $shape === []
        ? null
        : $step($o, $shape, $a = array_rand($shape), $shape[$a]);
    return array_map($onAnAxis, $steps);
}

/** Steps on matrices of `$m` by `$n`. */
function matrix_steps(): array
{
    $definite = fn (string $php, string $python) => fn ($o, $shape, $m) => $m === 0 ? null : [
        str_replace('%', "(\$x->tanh()->matmul(\$x->tanh()->matrixTranspose()) + NDArray::eye($m))", $php),
        str_replace('%', "(x.tanh() @ x.tanh().mT + torch.eye($m))", $python),
    ];
    $with = fn (Closure $shapeOf, string $php, string $python)
        => function ($o, $shape, $m, $n) use ($shapeOf, $php, $python) {
            $o->y = $shapeOf(narrower(array_slice($shape, 0, -2)), $m, $n);
            return [$php, $python];
        };
    $steps = [
        'matmul' => $with(fn ($batch, $m, $n) => [...$batch, $n, pick([0, 1, 3, 9])], '$x->matmul($y)', 'x @ y'),
        'matmul from the left' => $with(fn ($batch, $m) => [...$batch, pick([1, 9]), $m], '$y->matmul($x)', 'y @ x'),
        'by a vector' => $with(fn ($batch, $m, $n) => [$n], '$x->matmul($y)', 'x @ y'),
        'linear' => $with(fn ($batch, $m, $n) => [7, $n], 'NN::linear($x, $y)', 'F.linear(x, y)'),
        'einsum' => $with(
            fn ($batch, $m, $n) => [$n, 2, $m],
            'NDArray::einsum("...ij,jki->...k", [$x, $y])',
            'torch.einsum("...ij,jki->...k", x, y)',
        ),
        'cdist' => $with(
            fn ($batch, $m, $n) => [pick([2, 7]), $n],
            '$x->cdist($y + 0.3)',
            'torch.linalg.vector_norm(x[..., None, :] - (y + 0.3), dim=-1)',
        ),
        'manhattan' => $with(
            fn ($batch, $m, $n) => [7, $n],
            '$x->cdist($y, "manhattan")',
            '(x[..., None, :] - y).abs().sum(-1)',
        ),
        'diagonal' => fn () => ['Linalg::diagonal($x, 1)', 'x.diagonal(1, -2, -1)'],
        'triangle' => fn () => ['$x->tril()', 'x.tril()'],
        'inv' => $definite(
            'Linalg::inv(% + 0.1 * $x->sum()->sin() * %->tril())',
            'torch.linalg.inv(% + 0.1 * x.sum().sin() * %.tril())',
        ),
        'solve' => $definite('Linalg::solve(%->tril(), $x)', 'torch.linalg.solve_triangular(%.tril(), x, upper=False)'),
        'cholesky' => $definite('Linalg::cholesky(%)', 'torch.linalg.cholesky(%)'),
        'slogdet' => $definite('Linalg::slogdet(-%)[1]', 'torch.linalg.slogdet(-%)[1]'),
        'det' => $definite('Linalg::det(%)->log()', 'torch.linalg.slogdet(%)[1]'),
        'pad' => fn ($o, $shape, $m, $n) => count($shape) > 2 || min($m, $n) < 2
            ? null
            : ['$x->pad(1, "reflect")', 'F.pad(x[None], [1] * 4, "reflect")[0]'],
        'convolve' => function ($o, $shape, $m, $n) {
            $o->y = [2, 2];
            return count($shape) > 2 || min($m, $n) < 3
                ? null
                : ['$x->convolve($y)', 'F.conv2d(x[None], y.flip(0, 1)[None, None], padding=1)[0]'];
        },
    ];
    $onMatrices = fn (Closure $step) => fn (Operands $o, array $shape) => count($shape) < 2
        ? null
        : $step($o, $shape, ...array_slice($shape, -2));
    return array_map($onMatrices, $steps);
}

/** Layers. Each takes `x` as images of `[2, 4, 5, 6]`, which are picked from its elements. */
function layer_steps(): array
{
    $window = fn () => ['stride' => mt_rand(1, 3), 'padding' => mt_rand(0, 1)];
    $call = fn (string $ours, string $theirs, string $operands, array $named) => [
        "NN::$ours($operands" . implode(array_map(fn ($name) => ", $name: $named[$name]", array_keys($named))) . ')',
        "F.$theirs(" . strtr($operands, ['$' => '', '->' => '.']) . implode(array_map(fn ($name)
            => ", $name=$named[$name]", array_keys($named))) . ')',
    ];
    $convolution = fn (string $ours, string $theirs, int $axes)
        => function ($o) use ($window, $call, $ours, $theirs, $axes) {
            $named = $window() + ['groups' => $groups = pick([1, 2, 4]), 'dilation' => mt_rand(1, 2)];
            $size = array_slice([mt_rand(2, 3), mt_rand(1, 3)], 0, $axes);
            [$o->y, $o->z] = [[4, 4 / $groups, ...$size], [4]];
            return $call($ours, $theirs, '$x, $y, $z', $named);
        };
    $steps = [
        'conv2d' => $convolution('conv2d', 'conv2d', 2),
        'convTranspose2d' => $convolution('convTranspose2d', 'conv_transpose2d', 2),
        'max pool' => fn () => $call('maxPool2d', 'max_pool2d', '$x, ' . mt_rand(2, 3), $window()),
        'average pool' => fn () => $call('avgPool2d', 'avg_pool2d', '$x, ' . mt_rand(2, 3), $window()),
        'interpolate' => fn () => [
            'NN::interpolate($x, [7, 3], "bilinear")',
            'F.interpolate(x, [7, 3], mode="bilinear")',
        ],
        'rope' => fn () => ['NN::rope($x, 3, 100.0)', 'rope(x, 3, 100.0)'],
        'attention' => function ($o) {
            [$o->y, $o->z, $o->w] = [[2, $heads = pick([1, 2, 4]), 3, 6], [2, $heads, 3, 2], narrower([2, 4, 5, 3])];
            $o->i = positions([5, 3], 0, 1);
            return pick([
                ['NN::attention($x, $y, $z)', 'attention(x, y, z, 0)'],
                ['NN::attention($x, $y, $z, $w)', 'attention(x, y, z, w)'],
                ['NN::attention($x, $y, $z, $i->gt(0))', 'attention(x, y, z, i.double().log())'],
                ['NN::attention($x, $y, $z, causal: true)', 'attention(x, y, z, torch.ones(5, 3).tril().log())'],
            ]);
        },
        'cross entropy' => function ($o) {
            [$o->i, $o->y] = [positions([2, 5, 6], 0, 3), [2, 4, 5, 6]];
            return pick([
                ['NN::crossEntropy($x, $i)', 'F.cross_entropy(x, i)'],
                [
                    'NN::crossEntropy($x, $i, [1, 2, 3, 4], ignoreIndex: 2)',
                    'F.cross_entropy(x, i, torch.arange(1.0, 5), ignore_index=2)',
                ],
                [
                    'NN::crossEntropy($x, $y->sigmoid(), reduction: "none")',
                    'F.cross_entropy(x, y.sigmoid(), reduction="none")',
                ],
                [
                    'NN::binaryCrossEntropyWithLogits($x, $y->sigmoid())',
                    'F.binary_cross_entropy_with_logits(x, y.sigmoid())',
                ],
                ['NN::mseLoss($x, $y, "sum")', 'F.mse_loss(x, y, reduction="sum")'],
            ]);
        },
        'norms' => function ($o) {
            [$o->y, $o->z, $o->w] = [[4], [4], [6]];
            return pick([
                ['NN::layerNorm($x, $w, $w->sin(), 0.1)', 'F.layer_norm(x, [6], w, w.sin(), 0.1)'],
                ['NN::rmsNorm($x, $w, 0.1)', 'F.rms_norm(x, [6], w, 0.1)'],
                ['NN::groupNorm($x, 2, $y, $z, 0.1)', 'F.group_norm(x, 2, y, z, 0.1)'],
                [
                    'NN::batchNorm($x, $x->mean([0, 2, 3]), $x->var([0, 2, 3]), $y, $z, 0.1)',
                    'F.batch_norm(x, None, None, y, z, True, eps=0.1)',
                ],
            ]);
        },
    ];
    foreach (['conv1d' => 'conv1d', 'convTranspose1d' => 'conv_transpose1d'] as $ours => $theirs) {
        $steps[$ours] = function ($o) use ($convolution, $ours, $theirs) {
            [$php, $python] = $convolution($ours, $theirs, 1)($o);
            return [str_replace('$x', '$x[":, :, 0"]', $php), str_replace('(x', '(x[:, :, 0]', $python)];
        };
    }
    $asImages = fn (Closure $step) => function (Operands $o, array $shape) use ($step) {
        $size = array_product($shape);
        $o->j = $size < 20 ? null : positions([2, 4, 5, 6], 0, $size - 1);
        [$php, $python] = $step($o);
        return $o->j === null ? null : [
            preg_replace('/\$x\b/', '$x->take($j)', $php),
            preg_replace('/\bx\b/', 'x.take(j)', $python),
        ];
    };
    return array_map($asImages, $steps);
}
