--TEST--
An index that a release's search example wrote gives the same passages and scores
--EXTENSIONS--
intl
mbstring
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/records.inc';
require __DIR__ . '/../../examples/search/SearchIndex.php';

putenv('HF_ENDPOINT=file:///no-hub');
foreach (recorded('search') as $file => $stored) {
    // The index names its model, which was recorded beside it.
    putenv('MODEL_CACHE=' . dirname(__DIR__ . "/$file"));
    $hits = Search\SearchIndex::open(__DIR__ . "/$file")->search($stored['question']);
    expect_same($file, array_map(fn (array $hit) => ['score' => round($hit[0], 3)] + (array) $hit[1], $hits), $stored['hits']);
}
echo "done\n";
?>
--EXPECT--
done
