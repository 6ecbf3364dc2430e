--TEST--
The examples' reader takes a table as people save it, or names the cause
--FILE--
<?php
require __DIR__ . '/../arrays/arrays.inc';
$path = scratch_folder() . '/a table.csv';
$rows = array_map(fn ($row) => [$row + 0.5, -$row, $row % 2], range(1, 12));
$text = fn (string $separator, string $end = "\n") => implode(array_map(fn ($row) => implode($separator, $row) . $end, $rows));
$read = function (string $contents) use ($path): string {
    file_put_contents($path, $contents);
    $code = 'require $argv[1]; echo json_encode(read_table($argv[2]));';
    $output = run_php(['-r', $code, __DIR__ . '/../../examples/lib/table.php', $path])[1];
    // Mesa may print a warning of its own first.
    return str_replace($path, 'FILE', preg_replace('/^MESA:.*\n/m', '', $output));
};
foreach ([
    'BOM, CRLF and a header' => "\u{FEFF}a,b,label\r\n" . $text(',', "\r\n"),
    'semicolons and empty rows' => "\n" . $text(';', "\n;;\n\n"),
    'tabs, gzipped' => gzencode("a, in m\tb\tc\n" . $text("\t")),
    'CR, and a separator at the end' => "a,b,label,\r" . $text(',', ",\r"),
    'quotes and spaces' => '"' . substr($text('", "', "\"\n\""), 0, -1),
    'columns lined up with spaces' => "Run 7\nlength in m  b  label\n  " . $text('   ', "\n  "),
    'titles' => "Results; final\nExported,2024\n\na,b,label\n" . $text(','),
    'a padded title, and no header' => "Results,,\n" . $text(','),
    'a header in Latin-1' => "Gr\xf6\xdfe,b,label\n" . $text(','),
] as $name => $contents) {
    check($name, $read($contents), json_encode($rows));
}
$withoutLabels = preg_replace('/\d$/m', '', $text(','));
foreach ([
    'empty last cells' => $withoutLabels,
    'empty last cells under a header' => "a,b,label\n$withoutLabels",
    'no last cells under a header' => "a,b,label\n" . str_replace(",\n", "\n", $withoutLabels),
    'one empty last cell' => $text(',') . '1,2,',
    'a short line' => $text(',') . '1,2',
    'a long line' => $text(',') . '1,2,3,4',
    'a damaged first row' => "Title\n1,n/a,0\n" . $text(','),
    'words as labels' => "Run 7\n" . $text(',', ",iris\n"),
    'fractions as labels' => $text(',', ".5\n"),
    'decimal commas' => strtr($text(';'), '.', ','),
    'UTF-16' => "\xff\xfe" . chunk_split($text("\t"), 1, "\0"),
    'only a header' => "a,b,label\n",
] as $name => $contents) {
    echo "$name: ", $read($contents);
}
?>
--EXPECT--
BOM, CRLF and a header: ok
semicolons and empty rows: ok
tabs, gzipped: ok
CR, and a separator at the end: ok
quotes and spaces: ok
columns lined up with spaces: ok
titles: ok
a padded title, and no header: ok
a header in Latin-1: ok
empty last cells: FILE, line 1, column 3 is empty
empty last cells under a header: FILE, line 2, column 3 is empty
no last cells under a header: FILE, line 2 has 2 columns, and line 1 has 3
one empty last cell: FILE, line 13, column 3 is empty
a short line: FILE, line 13 has 2 columns, and line 1 has 3
a long line: FILE, line 13 has 4 columns, and line 1 has 3
a damaged first row: FILE, line 2, column 2: "n/a" is not a number
words as labels: FILE, line 2, column 4: "iris" is not a number
fractions as labels: FILE needs a whole number, the label, at the end of each line
decimal commas: FILE, line 1, column 1: "1,5" has a comma. Write numbers as 1234.5
UTF-16: FILE is not UTF-8 text. Save it as that
only a header: FILE has no line of numbers
