<?php

// Ends a command that throws with the message alone, on the standard error stream.

declare(strict_types=1);

PHP_SAPI === 'cli' || exit("This is a command, not a page.\n");

set_exception_handler(function (Throwable $error): never {
    fwrite(STDERR, $error->getMessage() . "\n");
    exit(1);
});
