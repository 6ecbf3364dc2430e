--TEST--
multi-device.php gives every device a share, and the shares add up to what a sieve counts
--ENV--
POCL_DEVICES=pthread pthread
--FILE--
<?php
require __DIR__ . '/../common.inc';

$limit = 300_007;
[$composite, $expected] = [str_repeat('0', $limit), 0];
for ($n = 2; $n < $limit; $n++) {
    if ($composite[$n] === '0') {
        $expected++;
        for ($multiple = $n * $n; $multiple < $limit; $multiple += $n) {
            $composite[$multiple] = '1';
        }
    }
}

[$status, $output] = run_php([__DIR__ . '/../../examples/multi-device.php', "$limit"]);
preg_match_all('/: [1-9]\d* chunks, (\d+) primes$/m', $output, $shares);
check('status', $status, 0);
check('devices with a share', count($shares[1]), min(5, count(OpenCL\Device::all())));
check('sum of the shares', array_sum($shares[1]), $expected);
check('total', str_ends_with($output, "\n$expected primes below $limit\n"), true);
?>
--EXPECT--
status: ok
devices with a share: ok
sum of the shares: ok
total: ok
