--TEST--
examples/mandelbrot.php writes a valid PNG that is black where PHP finds the set
--FILE--
<?php
require __DIR__ . '/../common.inc';

$path = tempnam(sys_get_temp_dir(), 'png');
[$width, $height] = [80, 60];
$script = __DIR__ . '/../../examples/mandelbrot.php';
[$status] = run_php(['-d', 'disable_functions=gzcompress', $script, $path, $width, $height]);
$png = file_get_contents($path);
check('status', $status, 0);
check('header', array_slice(getimagesize($path), 0, 3), [$width, $height, IMAGETYPE_PNG]);
unlink($path);

$chunks = $sums = [];
for ($at = 8; $at < strlen($png); $at += $length + 12) {
    $length = unpack('N', $png, $at)[1];
    $chunks[substr($png, $at + 4, 4)] = substr($png, $at + 8, $length);
    $sums[] = hash('crc32b', substr($png, $at + 4, $length + 4), true) === substr($png, $at + 8 + $length, 4);
}
check('chunks', array_combine(array_keys($chunks), $sums), ['IHDR' => true, 'IDAT' => true, 'IEND' => true]);

// Not every PHP has zlib, so the picture was made without it: one stored block, after 7 bytes of headers.
$pixels = substr($chunks['IDAT'], 7, (3 * $width + 1) * $height);
check('stream', gzuncompress($chunks['IDAT']), $pixels);

$rows = str_split($pixels, 3 * $width + 1);
$differing = 0;
for ($y = 0; $y < $height; $y++) {
    for ($x = 0; $x < $width; $x++) {
        [$a, $b, $re, $im] = [-0.7 + 0.04 * ($x - 39.5), 0.04 * (29.5 - $y), 0, 0];
        for ($turns = 0; $turns < 500 && $re * $re + $im * $im < 256; $turns++) {
            [$re, $im] = [$re * $re - $im * $im + $a, 2 * $re * $im + $b];
        }
        $differing += (int) (($turns === 500) !== (substr($rows[$y], 1 + 3 * $x, 3) === "\0\0\0"));
    }
}
// Single and double precision may disagree on the set's very edge.
check('picture', $differing <= 10, true);
?>
--EXPECT--
status: ok
header: ok
chunks: ok
stream: ok
picture: ok
