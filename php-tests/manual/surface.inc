<?php

// An API as lines of text, so that two can be compared.

require_once __DIR__ . '/../../tools/stubs.inc';

function describe_callable(ReflectionFunctionAbstract $function, string $class = ''): string
{
    $parameters = array_map(
        fn (ReflectionParameter $parameter): string => type_name($parameter->getType(), $class)
            . ($parameter->isPassedByReference() ? ' &' : ' ') . ($parameter->isVariadic() ? '...' : '')
            . "\$$parameter->name"
            . ($parameter->isDefaultValueAvailable() ? ' = ' . var_export($parameter->getDefaultValue(), true) : ''),
        $function->getParameters(),
    );
    return ($function->returnsReference() ? '&' : '') . "$function->name(" . implode(', ', $parameters) . '): '
        . type_name($function->getReturnType() ?? $function->getTentativeReturnType(), $class);
}

/** @return Generator<string> */
function describe_class(ReflectionClass $class): Generator
{
    $modifiers = fn (Reflector $item): string => implode(' ', Reflection::getModifierNames($item->getModifiers()));
    $kind = $class->isEnum() ? 'enum' : ($class->isInterface() ? 'interface' : 'class');
    yield "$class->name is {$modifiers($class)} $kind, extends " . ($class->getParentClass()->name ?? 'nothing');
    foreach ($class->getInterfaceNames() as $interface) {
        yield "$class->name implements $interface";
    }
    foreach (array_keys($class->getConstants()) as $position => $name) {
        $value = $class->getConstant($name);
        yield "$class->name::$name = " . ($value instanceof UnitEnum ? "case $position " : '')
            . var_export($value instanceof BackedEnum ? $value->value : $value, true);
    }
    foreach ($class->getProperties() as $property) {
        $type = type_name($property->getType(), $property->class);
        yield "$class->name: {$modifiers($property)} $type \$$property->name";
    }
    foreach ($class->getMethods() as $method) {
        yield "$class->name: {$modifiers($method)} " . describe_callable($method, $method->class);
    }
}

/**
 * @param array<ReflectionFunction> $functions
 * @param array<ReflectionClass<object>> $classes
 * @param array<string, mixed> $constants
 * @return list<string>
 */
function describe_surface(array $functions, array $classes, array $constants): array
{
    $lines = array_map(describe_callable(...), array_values($functions));
    foreach ($classes as $class) {
        array_push($lines, ...describe_class($class));
    }
    foreach ($constants as $name => $value) {
        $lines[] = "$name = " . var_export($value, true);
    }
    return $lines;
}

/**
 * What an IDE or an analyser would stumble over in the stubs' docblocks.
 *
 * @return list<string>
 */
function docblock_faults(): array
{
    [$callables, $classes] = load_stubs();
    foreach ($classes as $class) {
        array_push($callables, ...array_filter($class->getMethods(), fn ($method) => $method->isUserDefined()));
    }
    $isVague = fn (?ReflectionType $type): bool => $type === null || str_contains("$type", 'array');
    $faults = [];
    foreach ($callables as $callable) {
        $name = ($callable instanceof ReflectionMethod ? "$callable->class::" : '') . "$callable->name()";
        $comment = (string) $callable->getDocComment();
        preg_match_all('/@param\b[^$]*\$(\w+)/', $comment, $documented);
        $parameters = $callable->getParameters();
        $vague = array_filter($parameters, fn (ReflectionParameter $parameter) => $isVague($parameter->getType()));
        foreach (array_diff($documented[1], array_column($parameters, 'name')) as $parameter) {
            $faults[] = "$name has no \$$parameter";
        }
        foreach (array_diff(array_column($vague, 'name'), $documented[1]) as $parameter) {
            $faults[] = "$name needs @param for \$$parameter";
        }
        $returnsValue = $callable->name !== '__construct';
        if ($returnsValue && $isVague($callable->getReturnType()) && !str_contains($comment, '@return')) {
            $faults[] = "$name needs @return";
        }
    }
    return $faults;
}

/** Evaluates an expression in a PHP without the extension, where the stubs can be declared. */
function without_extension(string $expression): mixed
{
    $code = sprintf('require %s; echo json_encode(%s);', var_export(__FILE__, true), $expression);
    [, $output] = run_php(['-n', '-d', 'error_reporting=-1', '-r', $code]);
    return json_decode($output) ?? exit($output);
}
