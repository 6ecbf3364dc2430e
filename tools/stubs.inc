<?php

// Reads stubs/, for the reference and for the test of the stubs.

declare(strict_types=1);

/**
 * Declares the stubs, which only a PHP without the extension can do.
 *
 * @return array{list<ReflectionFunction>, list<ReflectionClass<object>>, array<string, mixed>}
 */
function load_stubs(): array
{
    $folder = dirname(__DIR__) . '/stubs';
    spl_autoload_register(fn (string $class) => require_once "$folder/" . basename(strtr($class, '\\', '/')) . '.php');
    $constantsBefore = get_defined_constants();
    foreach (glob("$folder/*.php") as $file) {
        require_once $file;
    }
    $isStub = fn (ReflectionFunction|ReflectionClass $item): bool => dirname("{$item->getFileName()}") === $folder;
    $classNames = [...get_declared_classes(), ...get_declared_interfaces()];
    sort($classNames);
    $functions = array_map(fn (string $name) => new ReflectionFunction($name), get_defined_functions()['user']);
    $classes = array_map(fn (string $name) => new ReflectionClass($name), $classNames);
    return [
        array_values(array_filter($functions, $isStub)),
        array_values(array_filter($classes, $isStub)),
        array_diff_key(get_defined_constants(), $constantsBefore),
    ];
}

/** A declared type, with `self` spelled out as PHP 8.5 does. */
function type_name(?ReflectionType $type, string $class): string
{
    return preg_replace_callback('/\bself\b/', fn (): string => $class, (string) $type);
}
