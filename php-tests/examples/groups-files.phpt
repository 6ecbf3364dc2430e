--TEST--
examples/groups.php takes ARFF as people write it, or names the cause
--FILE--
<?php
require __DIR__ . '/../arrays/arrays.inc';
$path = scratch_folder() . '/towns.arff';
$run = function (string $contents) use ($path): string {
    file_put_contents($path, $contents);
    return str_replace($path, 'FILE', run_php([__DIR__ . '/../../examples/groups.php', $path, 'town'])[1]);
};
$clean = <<<'ARFF'
    @relation towns
    @attribute town string
    @attribute "floor area" integer
    @data
    "Århus, north",10
    "Århus, north",30
    "Århus, north",?
    Bern,7
    ARFF;
echo $wanted = $run($clean);

check('BOM and CRLF', $run("\u{FEFF}" . str_replace("\n", "\r\n", $clean)), $wanted);
check('single quotes', $run(strtr($clean, '"', "'")), $wanted);
check('spaces', $run(strtr($clean, ["\n" => "\n  ", '",' => '", '])), $wanted);
check('an empty last cell', $run(str_replace('?', '', $clean)), $wanted);
check('a comment in Latin-1', $run("% Z\xfcrich\n$clean"), $wanted);
echo $run("$clean\nZ\xfcrich,1"), $run("$clean\nBern"), $run("$clean\nBern,many"), $run("town,area\nBern,7");
?>
--EXPECTF--
Århus, north%wmissing      mean       std       min    median       max
floor area                   1     20.00     10.00     10.00     20.00     30.00

Bern                   missing      mean       std       min    median       max
floor area                   0      7.00      0.00      7.00      7.00      7.00
BOM and CRLF: ok
single quotes: ok
spaces: ok
an empty last cell: ok
a comment in Latin-1: ok
FILE, line 9 is not UTF-8. Save the file as UTF-8
FILE, line 9 has 1 columns, and there are 2 attributes
FILE, line 9, column 2: "many" is not a number
FILE is not ARFF: no @attribute comes before line 1
