--TEST--
Every function does the same with named arguments as with positional ones
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/calls.inc';

/** A result with its handles as their types, and without what differs from call to call. */
function outline(mixed $value): mixed
{
    return match (true) {
        is_array($value) => array_map(outline(...), array_diff_key($value, ['id' => 0, 'reference_count' => 0])),
        is_scalar($value) => $value,
        default => get_debug_type($value),
    };
}

$calls = new SampleCalls();
$changing = '/timer|profiling|stats|last_error/';
$different = [];
$compared = 0;
foreach (all_functions() as $name => $function) {
    $defaults = [];
    foreach (array_slice($function->getParameters(), $function->getNumberOfRequiredParameters()) as $parameter) {
        $defaults[$parameter->name] = $parameter->getDefaultValue();
    }
    $ways = [
        'positional' => fn ($required) => array_values($required),
        'all by name, backwards' => fn ($required) => array_reverse($required + $defaults),
        'all but the last default left out' => fn ($required) => $required + array_slice($defaults, -1),
    ];
    $outcomes = [];
    foreach ($ways as $way => $arrange) {
        if (($required = $calls->required($function)) !== null) {
            $arguments = $arrange($required);
            $result = @$name(...$arguments);
            $outcomes[$way] = preg_match($changing, $name) ? gettype($result) : [outline($result), cl_last_error()];
        }
    }
    $compared += (int) (bool) $outcomes;
    count(array_unique(array_map(serialize(...), $outcomes))) > 1 and $different[$name] = $outcomes;
}
check('most were compared', $compared > 70, true);
check('different', $different, []);
?>
--EXPECT--
most were compared: ok
different: ok
