--TEST--
An index that a release's search example wrote gives the same passages and scores
--EXTENSIONS--
mbstring
pdo_sqlite
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/records.inc';
require_once __DIR__ . '/../manual/blocks.inc';
require __DIR__ . '/../../examples/search/SearchIndex.php';

putenv('HF_ENDPOINT=file:///no-hub');
foreach (recorded('search') as $file => $stored) {
    // The index names its model, which was recorded beside it.
    putenv('MODEL_CACHE=' . dirname(__DIR__ . "/$file"));
    // Opening may migrate the index, so it works on a copy.
    mkdir($folder = sys_get_temp_dir() . '/opencl-search-' . bin2hex(random_bytes(6)));
    register_shutdown_function(remove_tree(...), $folder);
    copy(__DIR__ . "/$file", "$folder/index");
    $row = fn (array $hit) => ['score' => round($hit[0], 3)] + array_filter((array) $hit[1]);
    foreach (['first', 'second'] as $time) {
        $hits = Search\SearchIndex::open("$folder/index")->search($stored['question']);
        expect_same("$file, the $time time", array_map($row, $hits), $stored['hits']);
    }
    expect_same("$file is kept", md5_file("$folder/index.old"), md5_file(__DIR__ . "/$file"));
}
echo "done\n";
?>
--EXPECT--
done
