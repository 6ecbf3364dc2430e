<?php

// Loads the package's classes for a script that does not use Composer.

declare(strict_types=1);

spl_autoload_register(static function (string $class): void {
    $prefix = 'OpenCL\\ML\\';
    $path = __DIR__ . '/src/' . strtr(substr($class, strlen($prefix)), '\\', '/') . '.php';
    if (str_starts_with($class, $prefix) && is_file($path)) {
        require $path;
    }
});
