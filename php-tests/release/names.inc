<?php

// The names that scripts can write, and whether a script that uses one list of them still runs with another.

declare(strict_types=1);

/**
 * The running build's names, as in `OpenCL\NDArray::from()`, `OpenCL\NDArray->shape` and `CL_TRUE`.
 *
 * @return array<string, list<string>> for each, its parameters, as in `$axis`, `&$event?` or `...$arrays?`
 */
function current_names(): array
{
    $extension = new ReflectionExtension('opencl');
    $names = array_fill_keys(array_keys($extension->getINIEntries() + $extension->getConstants()), []);
    foreach ($extension->getFunctions() as $function) {
        $names["$function->name()"] = spell_parameters($function);
    }
    foreach ($extension->getClasses() as $class) {
        $names += names_in_class($class);
    }
    return $names;
}

/**
 * @param ReflectionClass<object> $class
 * @return array<string, list<string>>
 */
function names_in_class(ReflectionClass $class): array
{
    // What a class inherits from PHP's own classes differs between PHP's versions.
    $isOffered = fn (ReflectionMethod|ReflectionProperty|ReflectionClassConstant $member): bool
        => $member->isPublic() && $member->getDeclaringClass()->getExtensionName() === 'opencl';
    $names = [$class->name => []];
    foreach (class_parents($class->name) + class_implements($class->name) as $ancestor) {
        $names["$class->name instanceof $ancestor"] = [];
    }
    foreach (array_filter($class->getReflectionConstants(), $isOffered) as $constant) {
        $names["$class->name::$constant->name"] = [];
    }
    foreach (array_filter($class->getProperties(), $isOffered) as $property) {
        $names[$class->name . ($property->isStatic() ? '::$' : '->') . $property->name] = [];
    }
    foreach (array_filter($class->getMethods(), $isOffered) as $method) {
        $names[$class->name . ($method->isStatic() ? '::' : '->') . "$method->name()"] = spell_parameters($method);
    }
    return $names;
}

/** @return list<string> A question mark ends a parameter that a call may leave out. */
function spell_parameters(ReflectionFunctionAbstract $function): array
{
    $spell = fn (ReflectionParameter $parameter): string => ($parameter->isPassedByReference() ? '&' : '')
        . ($parameter->isVariadic() ? '...' : '')
        . "\$$parameter->name"
        . ($parameter->isOptional() ? '?' : '');
    return array_map($spell, $function->getParameters());
}

/**
 * @param iterable<string, list<string>> $released
 * @param array<string, list<string>> $current
 * @return list<string> what would stop a script that was written for the released names
 */
function name_breaks(iterable $released, array $current): array
{
    $breaks = [];
    foreach ($released as $name => $parameters) {
        if (!isset($current[$name])) {
            $breaks[] = "$name is gone";
        } elseif (!takes_the_same_calls($parameters, $current[$name])) {
            $breaks[] = "$name took (" . implode(', ', $parameters) . '), not (' . implode(', ', $current[$name]) . ')';
        }
    }
    return $breaks;
}

/**
 * A parameter may become optional, and optional ones may follow the old.
 *
 * @param list<string> $released
 * @param list<string> $current
 */
function takes_the_same_calls(array $released, array $current): bool
{
    foreach ($released as $position => $parameter) {
        if (!in_array($current[$position] ?? null, [$parameter, "$parameter?"], true)) {
            return false;
        }
    }
    $added = array_slice($current, count($released));
    return preg_grep('/\?$/', $added) === $added;
}
