--TEST--
Each function of the Python Array API standard has a counterpart
--SKIPIF--
<?php require __DIR__ . '/../common.inc'; skip_without('array-api-strict'); ?>
--FILE--
<?php
use OpenCL\{DType, FFT, Linalg, NDArray};
require __DIR__ . '/standard.inc';
$standard = json_decode(numpy(<<<'PYTHON'
    import inspect, json, array_api_strict as xp
    xp.set_array_api_strict_flags(api_version="2025.12")
    print(json.dumps([
        {name: list(inspect.signature(f).parameters) for name in module.__all__
         if inspect.isfunction(f := getattr(module, name))
         and name not in ("from_dlpack", "__array_namespace_info__") and not name.endswith("_flags")}
        for module in (xp, xp.linalg, xp.fft)]))
    PYTHON), true);
$camel = fn (string $name) => lcfirst(str_replace('_', '', ucwords($name, '_')));
$renamed = [
    'asarray' => 'from', 'bitwise_invert' => 'bitwiseNot', 'cumulative_prod' => 'cumprod', 'cumulative_sum' => 'cumsum',
    'divide' => 'div', 'equal' => 'eq', 'floor_divide' => 'floorDiv', 'greater' => 'gt', 'greater_equal' => 'ge',
    'less' => 'lt', 'less_equal' => 'le', 'multiply' => 'mul', 'negative' => 'neg', 'not_equal' => 'ne',
    'permute_dims' => 'transpose', 'remainder' => 'mod', 'subtract' => 'sub',
];
// What a parameter may be called instead. Arrays are immutable, so nothing takes `copy`.
$others = [
    'x2' => 'other', 'device' => 'context', 'correction' => 'ddof', 'n_rows' => 'rows', 'n_cols' => 'columns',
    'full fill_value' => 'value', 'asarray obj' => 'values', 'where x1' => 'then', 'where x2' => 'otherwise',
];
$owners = [[NDArray::class, DType::class], [Linalg::class], [FFT::class]];
$standard[1] += ['eig' => ['x'], 'eigvals' => ['x']];
foreach ($standard as $part => $functions) {
    foreach ($functions as $name => $parameters) {
        $methods = array_merge(...array_map(fn ($class) => (new ReflectionClass($class))->getMethods(), $owners[$part]));
        $method = array_column($methods, null, 'name')[$renamed[$name] ?? $camel($name)] ?? null;
        if (!$method) {
            echo "$name is missing\n";
            continue;
        }
        $own = array_column($method->getParameters(), 'name');
        // A method's result is on its array's device, and to() moves it.
        $wanted = $method->isStatic() ? $parameters : array_diff(array_slice($parameters, 1), ['device']);
        foreach (array_diff($wanted, ['copy']) as $parameter) {
            if (!array_intersect([$camel($parameter), $others["$name $parameter"] ?? $others[$parameter] ?? ''], $own)) {
                echo "$name has no $parameter\n";
            }
        }
    }
    echo $owners[$part][0], ': ', count($functions), "\n";
}
?>
--EXPECT--
OpenCL\NDArray: 134
OpenCL\Linalg: 25
OpenCL\FFT: 14
