--TEST--
The element-wise functions give the exact values that the standard names, in every float type
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
use OpenCL\{DType, NDArray};
require __DIR__ . '/../arrays/arrays.inc';
// NumPy's doubles come from C's library. Where one is 0, 1, infinite or NaN, or an argument is, ours must be its rounding.
$cases = json_decode(numpy('import json, math, warnings
warnings.simplefilter("ignore")
x = np.array([sign * v for v in (0, 0.5, 1, 2, 3, 20, 200, 800, np.inf) for sign in (1.0, -1.0)] + [np.nan])
a, b = np.repeat(x, len(x)), np.tile(x, len(x))
unary = "sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh".split()
found = {name: getattr(np, name)(a) for name in unary}
found |= dict(erf=np.vectorize(math.erf)(a), sigmoid=1 / (1 + np.exp(-a)))
binary = dict(pow=np.pow, atan2=np.atan2, hypot=np.hypot, logaddexp=np.logaddexp, mod=np.mod, floorDiv=np.floor_divide, div=np.divide)
found |= {name: function(a, b) for name, function in binary.items()}
text = lambda values: [repr(v) for v in values.tolist()]
print(json.dumps([text(a), text(b), list(binary), {name: text(values) for name, values in found.items()}]))'), true);
$parse = fn (array $texts) => array_map(fn ($text) => ['inf' => INF, '-inf' => -INF, 'nan' => NAN][$text] ?? (float) $text, $texts);
[$a, $b, $binary, $answers] = $cases;
[$a, $b, $wrong, $count] = [$parse($a), $parse($b), [], 0];
foreach ([DType::Float16, DType::Float32, DType::Float64] as $type) {
    [$x, $y] = [NDArray::from($a, $type), NDArray::from($b, $type)];
    foreach ($answers as $name => $texts) {
        $found = (in_array($name, $binary) ? $x->$name($y) : $x->$name())->toArray();
        $exact = $parse($texts);
        foreach (NDArray::from($exact, $type)->toArray() as $i => $rounded) {
            // Values that only round to 1 or 0 count for the functions that level off there.
            $levelsOff = in_array($name, ['tanh', 'erf', 'sigmoid', 'expm1']) && abs($a[$i]) >= 200 || $name === 'tanh' && abs($a[$i]) >= 20;
            if ($levelsOff && abs($rounded) == 1 || !is_finite($rounded) || $exact[$i] == 0 || abs($exact[$i]) == 1 && $name !== 'sigmoid') {
                $count++;
                $shown = [var_export($found[$i], true), var_export($rounded, true)];
                $wrong += $shown[0] === $shown[1] ? [] : ["$type->name $name($a[$i]" . (in_array($name, $binary) ? ", $b[$i])" : ')') => implode(', not ', $shown)];
            }
        }
    }
}
check('all of them', [$count > 5000, $wrong], [true, []]);
?>
--EXPECT--
all of them: ok
