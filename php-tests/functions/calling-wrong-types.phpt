--TEST--
Every parameter refuses a wrong type by number and name, and every function a wrong count
--FILE--
<?php
require __DIR__ . '/calls.inc';

$calls = new SampleCalls();
$wrong = [];
$tried = 0;
foreach (all_functions() as $name => $function) {
    $required = $calls->required($function);
    foreach ($required === null ? [] : $function->getParameters() as $index => $parameter) {
        if ($parameter->isPassedByReference() || (string) $parameter->getType() === 'mixed') {
            continue;
        }
        $arguments = [$parameter->name => new stdClass()] + $required;
        $failure = failure_of(fn () => $name(...$arguments));
        $type = preg_quote((string) $parameter->getType()) ?: 'resource.*';
        $start = preg_quote("TypeError: $name(): Argument #" . $index + 1 . " (\$$parameter->name) must be ");
        preg_match("/^$start(of type $type, stdClass given|a valid callback.*)$/", $failure) or $wrong[] = $failure;
        $tried++;
    }
    $failure = failure_of(fn () => $name(...range(0, $function->getNumberOfParameters())));
    str_starts_with($failure, "ArgumentCountError: $name() expects ") or $wrong[] = $failure;
}
check('most were tried', $tried > 200, true);
check('wrong', $wrong, []);
?>
--EXPECT--
most were tried: ok
wrong: ok
