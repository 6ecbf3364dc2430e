--TEST--
examples/topics.php tells the topics of fortunes apart
--DESCRIPTION--
The model is downloaded, unless it is in the cache.
--EXTENSIONS--
curl
--SKIPIF--
<?php require __DIR__ . '/../common.inc'; skip_without('fortunes'); ?>
--FILE--
<?php
require __DIR__ . '/../common.inc';
$files = array_map(fn (string $topic) => "/usr/share/games/fortunes/$topic", ['computers', 'food', 'law', 'sports']);
[$status, $output] = run_php([__DIR__ . '/../../examples/topics.php', ...$files]);
check('status', $status ? $output : 0, 0);
preg_match('/([\d.]+)% of (\d+)/', $output, $found);
check('held out', $found[2], '149');
check('right', $found[1] >= 75 ? true : $found[1], true);
preg_match_all('/(\w+) \(\d+%\)/', $output, $found);
check('new texts', $found[1], ['law', 'food', 'computers']);
?>
--EXPECT--
status: ok
held out: ok
right: ok
new texts: ok
