--TEST--
Platform and device values agree with clinfo --raw
--FILE--
<?php
require __DIR__ . '/functions.inc';

/** Whether clinfo's text stands for the value. */
function agrees(string $text, mixed $value): bool
{
    if ($value === null) {
        return str_contains($text, ' : error ');
    }
    if (is_string($value)) {
        // clinfo puts a dash into a LUID.
        return in_array(trim($value), [$text, preg_replace('/^(\w{4})-(\w{12})$/', '$1$2', $text)], true);
    }
    if (isset($value[0]['name'])) {
        $hex = fn ($number) => $number ? '0x' . dechex($number) : '0';
        $pairs = array_map(fn ($pair) => $pair['name'] . ':' . $hex($pair['version']), $value);
        $packed = array_map(fn ($pair) => $pair['major'] << 22 | $pair['minor'] << 12 | $pair['patch'], $value);
        return $text === implode(' ', $pairs) && $packed === array_column($value, 'version');
    }
    $number = fn ($word) => defined($word) ? constant($word) : intval($word, 0);
    $numbers = array_map($number, preg_split('/[ |]+/', $text, flags: PREG_SPLIT_NO_EMPTY));
    if (!is_array($value)) {
        return array_sum($numbers) === $value;
    }
    // A list may hold an extension's constant, which has no name here.
    $known = array_filter($numbers);
    return $known === array_intersect_key($value, $known) && count(array_filter($value)) <= count($numbers);
}

$device = test_device();
$platform = cl_get_device_info($device, CL_DEVICE_PLATFORM);
$place = array_search($platform, cl_get_platform_ids(), true)
    . ':' . array_search($device, cl_get_device_ids($platform, CL_DEVICE_TYPE_ALL), true);
$listing = shell_exec("clinfo --raw -d $place");
preg_match_all('/^(?:\[.*?\])? +(CL_(PLATFORM|DEVICE|DRIVER)_\w+) +(.*)$/m', $listing, $rows, PREG_SET_ORDER);

// These follow the machine's load.
$changing = '/_(CLOCK_FREQUENCY|GLOBAL_MEM_SIZE|MAX_MEM_ALLOC_SIZE|IMAGE_MAX_BUFFER_SIZE)$/';
// clinfo prints these even where the specification leaves them undefined.
$hasLuid = cl_get_device_info($device, CL_DEVICE_LUID_VALID_KHR);
$undefined = $hasLuid ? [] : ['CL_DEVICE_LUID_KHR', 'CL_DEVICE_NODE_MASK_KHR'];
$compared = $different = [];
foreach ($rows as [, $name, $kind, $text]) {
    if (defined($name) && !preg_match($changing, $name)) {
        $value = $compared[$name] = $kind === 'PLATFORM'
            ? cl_get_platform_info($platform, constant($name))
            : cl_get_device_info($device, constant($name));
        // clinfo shows this bit for single precision only.
        if ($value && preg_match('/(DOUBLE|HALF)_FP/', $name)) {
            $value &= ~CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
        }
        $isRight = in_array($name, $undefined, true) ? $value === null : agrees(trim($text), $value);
        $isRight or $different[$name] = [$text, $value];
    }
}
check('most were compared', count($compared) > 85, true);
check('different', $different, []);
?>
--EXPECT--
most were compared: ok
different: ok
