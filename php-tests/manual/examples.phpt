--TEST--
Every PHP example in the README and in docs/ runs cleanly
--FILE--
<?php
require __DIR__ . '/blocks.inc';

chdir(__DIR__ . '/../..');
$count = 0;
foreach (['README.md', ...glob('docs/*.md')] as $page) {
    foreach (php_blocks(file_get_contents($page)) as $line => $code) {
        $failure = block_failure($code, $line);
        echo $failure === null ? '' : "$page:$line: $failure\n";
        $count++;
    }
}
echo "ran $count\n";
?>
--EXPECTREGEX--
ran [1-9]\d*
