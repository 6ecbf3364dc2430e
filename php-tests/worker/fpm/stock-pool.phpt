--TEST--
Both levels work under php-fpm's stock pool, as an unprivileged user with no configuration
--SKIPIF--
<?php require __DIR__ . '/../../common.inc'; skip_without('php-fpm'); ?>
--FILE--
<?php
require __DIR__ . '/../worker.inc';
foreach (LEVELS as $level) {
    $page = 'require __DIR__ . "/work.inc"; echo posix_geteuid() ? triple($_GET["level"]) : "as root";';
    $server = new Worker\Fpm(['triple' => $page], workers: null);
    $server->put('work.inc', file_get_contents(__DIR__ . '/../work.inc'));
    echo $server->get('triple', ['level' => $level]), $server->get('triple', ['level' => $level]), "\n";
}
?>
--EXPECT--
[3,6,9][3,6,9]
[3,6,9][3,6,9]
