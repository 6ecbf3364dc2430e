--TEST--
The manual's pool for a GPU starts, and its command warms every worker
--SKIPIF--
<?php require __DIR__ . '/../../common.inc'; skip_without('php-fpm'); skip_without('cgi-fcgi'); ?>
--FILE--
<?php
require __DIR__ . '/../worker.inc';
preg_match('/```ini\n(.*?)```.*?```sh\n(.*?)```/s', file_get_contents(__DIR__ . '/../../../docs/workers.md'), $recipe);
$search = <<<'PHP'
    $before = cl_stats()['programs_built'];
    $rows = OpenCL\Context::default()->remember('rows', function () {
        echo 'loaded ';
        return OpenCL\NDArray::arange(12)->reshape([3, 4]);
    });
    echo $rows->matmul($rows[1])->max()->item(), cl_stats()['programs_built'] > $before ? ' built' : '';
    PHP;
$pages = ['warm' => "$search echo '.'; sleep(1);", 'search' => "$search usleep(300_000);"];
// The server has its own name, user and socket.
$server = new Worker\Fpm($pages, workers: null, pool: preg_grep('/^(\[|user|listen)/', explode("\n", $recipe[1]), PREG_GREP_INVERT));
$command = strtr($recipe[2], ['/srv/app' => $server->folder, '/run/php/gpu.sock' => "$server->folder/socket"]);
echo substr_count(shell_exec($command), 'loaded 214 built.'), " were warmed\n";
$server->load('search', array_fill(0, 4, []), 4, fn ($query, $answer) => print "$answer\n");
?>
--EXPECT--
2 were warmed
214
214
214
214
