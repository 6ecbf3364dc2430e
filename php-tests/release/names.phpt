--TEST--
Each name in a release's reference is still there, and takes the same parameters in the same order
--FILE--
<?php
require __DIR__ . '/records.inc';
require __DIR__ . '/names.inc';

foreach (releases_with('names.json') as $release) {
    expect_same("breaks since $release", name_breaks(read_index($release, 'names'), current_names()), []);
}
echo "done\n";
?>
--EXPECT--
done
