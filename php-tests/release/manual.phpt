--TEST--
Each program in a release's manual still runs with no error, warning or failed assertion
--FILE--
<?php
require __DIR__ . '/records.inc';
require __DIR__ . '/../manual/blocks.inc';

foreach (releases_with('manual.md') as $release) {
    $programs = php_blocks(file_get_contents(__DIR__ . "/$release/manual.md"));
    expect_same("$release/manual.md has programs", count($programs) > 0, true);
    foreach ($programs as $line => $code) {
        expect_same("$release/manual.md:$line", block_failure($code, $line), null);
    }
}
echo "done\n";
?>
--EXPECT--
done
