--TEST--
Sites with another open_basedir do not share what they remember
--FILE--
<?php
require __DIR__ . '/worker.inc';
$server = new Worker\BuiltInServer(['site' => <<<'PHP'
    ini_set('open_basedir', __DIR__ . "/$_GET[site]");
    $gpu = OpenCL\Context::default();
    echo isset($_GET['forget']) ? json_encode($gpu->forget('secret')) : $gpu->remember('secret', fn () => OpenCL\NDArray::from([(int) $_GET['value']]));
    PHP]);
$ask = fn (string $site, array $query) => $server->get('site', ['site' => $site] + $query);
check('apart', [$ask('a', ['value' => 1]), $ask('b', ['value' => 2]), $ask('c', ['forget' => 1])], ['[1]', '[2]', 'false']);
check('and kept', [$ask('a', ['value' => 3]), $ask('b', ['value' => 3])], ['[1]', '[2]']);
?>
--EXPECT--
apart: ok
and kept: ok
