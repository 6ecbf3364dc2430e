<?php

// What the running build offers to scripts, taken by Reflection, in a form that is the same on every PHP.

declare(strict_types=1);

require_once __DIR__ . '/../common.inc';
require_once __DIR__ . '/../../tools/stubs.inc';

/** @return array<string, array<string, mixed>> Each item's facts, keyed by its name as a script writes it. */
function reflect_surface(): array
{
    $extension = new ReflectionExtension('opencl');
    $surface = reflect_settings();
    foreach ($extension->getConstants() as $name => $value) {
        $surface[$name] = ['kind' => 'constant', 'value' => spell_value($value)];
    }
    foreach ($extension->getFunctions() as $function) {
        $surface["$function->name()"] = ['kind' => 'function'] + reflect_signature($function, '');
    }
    foreach ($extension->getClasses() as $class) {
        $surface += reflect_class($class) + reflect_members($class);
    }
    return $surface;
}

/** @return array<string, array<string, mixed>> */
function reflect_settings(): array
{
    // A php.ini hides the defaults, so a PHP that reads none is asked.
    preg_match('~(/.*/(lib)?opencl\.so)$~m', file_get_contents('/proc/self/maps'), $library);
    [, $output] = run_php(['-n', '-d', "extension=$library[1]", '-r', 'echo json_encode(ini_get_all("opencl"));']);
    return array_map(
        fn (array $entry): array
            => ['kind' => 'setting', 'default' => $entry['global_value'], 'access' => $entry['access']],
        json_decode($output, true) ?? exit($output),
    );
}

/** @return array<string, array<string, mixed>> */
function reflect_class(ReflectionClass $class): array
{
    $ancestors = [...array_values(class_parents($class->name)), ...$class->getInterfaceNames()];
    sort($ancestors);
    return [$class->name => [
        'kind' => $class->isEnum() ? 'enum' : ($class->isInterface() ? 'interface' : 'class'),
        'final' => $class->isFinal(),
        'instantiable' => $class->isInstantiable(),
        'ancestors' => $ancestors,
        'abstract methods' => array_column($class->getMethods(ReflectionMethod::IS_ABSTRACT), 'name'),
    ]];
}

/** @return array<string, array<string, mixed>> */
function reflect_members(ReflectionClass $class): array
{
    // What a class inherits from PHP's own differs between PHP's versions.
    $isOffered = fn (ReflectionMethod|ReflectionProperty|ReflectionClassConstant $member): bool
        => !$member->isPrivate() && $member->getDeclaringClass()->getExtensionName() === 'opencl';
    $members = [];
    foreach (array_filter($class->getReflectionConstants(), $isOffered) as $constant) {
        $members["$class->name::$constant->name"] = [
            'kind' => $constant->isEnumCase() ? 'case' : 'constant',
            'public' => $constant->isPublic(),
            'value' => spell_value($constant->getValue()),
        ];
    }
    foreach (array_filter($class->getProperties(), $isOffered) as $property) {
        $members["$class->name::\$$property->name"] = [
            'kind' => 'property',
            'public' => $property->isPublic(),
            'static' => $property->isStatic(),
            'readonly' => $property->isReadOnly(),
            'type' => spell_type($property->getType(), $property->class),
        ];
    }
    foreach (array_filter($class->getMethods(), $isOffered) as $method) {
        $members["$class->name::$method->name()"] = [
            'kind' => 'method',
            'public' => $method->isPublic(),
            'static' => $method->isStatic(),
            'final' => $method->isFinal() || $class->isFinal(),
        ] + reflect_signature($method, $method->class);
    }
    return $members;
}

/** @return array{parameters: list<array<string, mixed>>, returns: string} */
function reflect_signature(ReflectionFunctionAbstract $function, string $class): array
{
    $reflectParameter = fn (ReflectionParameter $parameter): array => [
        'name' => $parameter->name,
        'type' => spell_type($parameter->getType(), $class),
        'reference' => $parameter->isPassedByReference(),
        'variadic' => $parameter->isVariadic(),
        'optional' => $parameter->isOptional(),
        'default' => $parameter->isDefaultValueAvailable() ? spell_value($parameter->getDefaultValue()) : null,
    ];
    return [
        'parameters' => array_map($reflectParameter, $function->getParameters()),
        'returns' => spell_type($function->getReturnType() ?? $function->getTentativeReturnType(), $class),
    ];
}

function spell_type(?ReflectionType $type, string $class): string
{
    return type_name($type, $class) ?: 'mixed';
}

function spell_value(mixed $value): string
{
    // var_export() puts a backslash before an enum only from PHP 8.2 on.
    return match (true) {
        $value instanceof BackedEnum => $value::class . "::$value->name = " . spell_value($value->value),
        $value instanceof UnitEnum => $value::class . "::$value->name",
        is_array($value) => json_encode(array_map(spell_value(...), $value)),
        default => var_export($value, true),
    };
}

/**
 * As scripts of the releases can meet it. Two results have a new type, which only a call that used to throw can give.
 *
 * @return array<string, array<string, mixed>>
 */
function surface_for_old_calls(): array
{
    $surface = reflect_surface();
    $widened = [
        // When $make returns a PHP array.
        'OpenCL\Context::remember()' => ['OpenCL\NDArray|array', 'OpenCL\NDArray'],
        // For a complex array.
        'OpenCL\NDArray::item()' => ['array|int|float|bool', 'int|float|bool'],
    ];
    foreach ($widened as $name => [$now, $otherwise]) {
        $surface[$name]['returns'] = $surface[$name]['returns'] === $now ? $otherwise : $surface[$name]['returns'];
    }
    return $surface;
}
