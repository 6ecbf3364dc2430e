--TEST--
Every function has its parameters in docs/functions.md, and a test that calls it
--FILE--
<?php
require __DIR__ . '/functions.inc';

$page = file_get_contents(__DIR__ . '/../../docs/functions.md');
$tests = implode(array_map(file_get_contents(...), glob(__DIR__ . '/{,../types/}*.phpt', GLOB_BRACE)));
$spell = function (ReflectionParameter $parameter): string {
    $default = match (true) {
        !$parameter->isOptional() => null,
        $parameter->isDefaultValueConstant() => $parameter->getDefaultValueConstantName(),
        default => json_encode($parameter->getDefaultValue()),
    };
    $sigil = $parameter->isPassedByReference() ? '&$' : '$';
    return $sigil . $parameter->name . (isset($default) ? " = $default" : '');
};
$undocumented = $untested = [];
foreach (all_functions() as $name => $function) {
    $parameters = implode(', ', array_map($spell, $function->getParameters()));
    $signature = "`$name(" . str_replace('$wait_for = null, &$event = null', '…', $parameters) . ')`';
    str_contains($page, $signature) or $undocumented[] = $signature;
    str_contains($tests, "$name(") or $untested[] = $name;
}
check('undocumented', $undocumented, []);
check('untested', $untested, []);
?>
--EXPECT--
undocumented: ok
untested: ok
