--TEST--
FFT's functions agree with NumPy on a case of each
--FILE--
<?php
require __DIR__ . '/../standard.inc';
check_standard('0', '0', '--sample', 'fft');
?>
--EXPECT--
fft: 17 of 17 right
