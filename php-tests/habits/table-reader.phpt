--TEST--
The examples' reader takes a table as people save it, or names the cause
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/../arrays/arrays.inc';
$path = scratch_folder() . '/a table.csv';
$rows = array_map(fn ($row) => [$row + 0.5, -$row, $row % 2], range(1, 12));
$text = fn (string $separator, string $end = "\n") => implode($end, array_map(fn ($row) => implode($separator, $row), $rows));
$read = function (string $contents) use ($path): string {
    file_put_contents($path, $contents);
    $code = 'require $argv[1]; echo json_encode(read_table($argv[2]));';
    return str_replace($path, 'FILE', run_php(['-r', $code, __DIR__ . '/../../examples/lib/table.php', $path])[1]);
};
foreach ([
    'BOM, CRLF and a header' => "\u{FEFF}a,b,label\r\n" . $text(',', "\r\n") . "\r\n",
    'semicolons and empty rows' => "\n" . $text(';', "\n;;\n\n"),
    'tabs, gzipped' => gzencode("a, in m\tb\tc\n" . $text("\t")),
    'CR, and a separator at the end' => $text(',', ",\r"),
    'quotes and spaces' => '"' . $text('", "', "\"\n\"") . '"',
] as $name => $contents) {
    check($name, $read($contents), json_encode($rows));
}
foreach (["Title\na,b,c\n" . $text(','), strtr($text(';'), '.', ','), $text(',') . "\n1,2"] as $contents) {
    echo strstr($read($contents), '. Columns', true), "\n";
}
?>
--EXPECT--
BOM, CRLF and a header: ok
semicolons and empty rows: ok
tabs, gzipped: ok
CR, and a separator at the end: ok
quotes and spaces: ok
FILE ["line 2"][0] must be a number, "a" given
FILE ["line 1"][0] must be a number, "1,5" given
FILE ["line 13"] has 2 elements where 3 were expected (it ends at [1] with "2"): the rows must all have one shape
