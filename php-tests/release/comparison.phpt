--TEST--
The comparison of surfaces reports each kind of break, and lets additions and wider parameters pass
--FILE--
<?php
require __DIR__ . '/records.inc';
require __DIR__ . '/surface.inc';
require __DIR__ . '/compatibility.inc';

$record = read_index('918568a', 'surface');
$compare = function (string $label, array $doctored) use ($record): void {
    echo "$label: ", implode('; ', surface_breaks($record, $doctored)) ?: 'passes', "\n";
};
$without = fn (string $item): array => array_diff_key($record, [$item => true]);
$with = fn (string $item, array $facts): array => [$item => $facts + $record[$item]] + $record;
$withParameter = fn (string $item, int $position, array $facts): array
    => array_replace_recursive($record, [$item => ['parameters' => [$position => $facts]]]);
[$ids, $struct] = ['cl_get_device_ids()', 'OpenCL\Type::struct()'];
[$astype, $replace, $sum] = ['OpenCL\NDArray::astype()', 'OpenCL\NDArray::with()', 'OpenCL\NDArray::sum()'];
[$platform, $deviceType] = $record[$ids]['parameters'];

$compare('the same', $record);
$compare('new items', $record + [
    'cl_new()' => $record[$ids],
    'CL_NEW' => $record['CL_TRUE'],
    'OpenCL\Novel' => $record['OpenCL\Type'],
    'OpenCL\DType::Float8' => $record['OpenCL\DType::Bool'],
]);
$compare('new optional parameter', $withParameter($ids, 2, ['name' => 'more'] + $deviceType));
$compare('parameter made optional', $withParameter($struct, 1, ['optional' => true, 'default' => '[]']));
$compare('wider union', $withParameter($replace, 0, ['type' => 'array|string|int']));
$compare('class to union', $withParameter($astype, 0, ['type' => 'OpenCL\DType|string']));
$compare('class to interface', $withParameter($astype, 0, ['type' => 'UnitEnum']));
$compare('class to object', $withParameter($astype, 0, ['type' => 'object']));
$compare('class to mixed', $withParameter($astype, 0, ['type' => 'mixed']));
$compare('array to iterable', $withParameter($struct, 1, ['type' => 'iterable']));
$compare('nullable to union', $withParameter($sum, 0, ['type' => 'array|int|null']));
$compare('narrower return', $with($ids, ['returns' => 'array']));
$compare('new interface', $with('OpenCL\Type', ['ancestors' => ['Stringable']]));
$compare('wider access', $with('opencl.array_kernels', ['access' => INI_ALL]));

echo "\n";
$items = [$ids, 'CL_TRUE', 'opencl.device', 'OpenCL\Type', $struct, 'OpenCL\Type::$size', 'OpenCL\DType::Bool'];
foreach ($items as $item) {
    $compare('removed', $without($item));
}
$compare('removed parameter', $with($ids, ['parameters' => [$platform]]));
$compare('renamed', $withParameter($ids, 1, ['name' => 'type']));
$compare('reordered', $with($ids, ['parameters' => [$deviceType, $platform]]));
$compare('new required parameter', $withParameter($astype, 1, ['name' => 'copy', 'optional' => false]));
$compare('made required', $withParameter($ids, 0, ['optional' => false]));
$compare('made a reference', $withParameter($ids, 0, ['reference' => true]));
$compare('other default', $withParameter($struct, 2, ['default' => 'true']));
$compare('narrower union', $withParameter($replace, 0, ['type' => 'int']));
$compare('null refused', $withParameter($sum, 0, ['type' => 'int']));
$compare('bool narrowed', $withParameter($struct, 2, ['type' => 'false']));
$compare('type added', $withParameter($ids, 0, ['type' => 'object']));
$compare('wider return', $with($ids, ['returns' => 'array|bool']));
$compare('return to interface', $with($sum, ['returns' => 'Countable']));
$compare('return to void', $with('cl_get_device_info()', ['returns' => 'void']));
$compare('other constant', $with('CL_TRUE', ['value' => '2']));
$compare('other setting', $with('opencl.persistent_memory', ['default' => '1G']));
$compare('narrower access', $with('opencl.device', ['access' => INI_SYSTEM]));
$compare('not static', $with($struct, ['static' => false]));
$compare('hidden', $with($struct, ['public' => false]));
$compare('wider property', $with('OpenCL\Type::$size', ['type' => '?int']));
$compare('made final', $with('OpenCL\Exception', ['final' => true]));
$compare('made abstract', $with('OpenCL\Exception', ['instantiable' => false, 'abstract methods' => ['hint']]));
$compare('lost interface', $with('OpenCL\Buffer', ['ancestors' => []]));
$compare('other kind', $with('OpenCL\DType', ['kind' => 'class']));

echo "\nagainst this build: ", implode('; ', surface_breaks($with('CL_TRUE', ['value' => '2']), surface_for_old_calls())), "\n";
?>
--EXPECT--
the same: passes
new items: passes
new optional parameter: passes
parameter made optional: passes
wider union: passes
class to union: passes
class to interface: passes
class to object: passes
class to mixed: passes
array to iterable: passes
nullable to union: passes
narrower return: passes
new interface: passes
wider access: passes

removed: cl_get_device_ids(): is gone
removed: CL_TRUE: is gone
removed: opencl.device: is gone
removed: OpenCL\Type: is gone
removed: OpenCL\Type::struct(): is gone
removed: OpenCL\Type::$size: is gone
removed: OpenCL\DType::Bool: is gone
removed parameter: cl_get_device_ids(): parameter #2 is no longer $device_type
renamed: cl_get_device_ids(): parameter #2 is no longer $device_type
reordered: cl_get_device_ids(): parameter #1 is no longer $platform; cl_get_device_ids(): parameter #2 is no longer $device_type
new required parameter: OpenCL\NDArray::astype(): the new parameter $copy is required
made required: cl_get_device_ids(): $platform: optional went from true to false
made a reference: cl_get_device_ids(): $platform: reference went from false to true
other default: OpenCL\Type::struct(): $packed: default went from `false` to `true`
narrower union: OpenCL\NDArray::with(): $index: type went from `string|int` to `int`
null refused: OpenCL\NDArray::sum(): $axis: type went from `?int` to `int`
bool narrowed: OpenCL\Type::struct(): $packed: type went from `bool` to `false`
type added: cl_get_device_ids(): $platform: type went from `mixed` to `object`
wider return: cl_get_device_ids(): returns went from `array|false` to `array|bool`
return to interface: OpenCL\NDArray::sum(): returns went from `OpenCL\NDArray` to `Countable`
return to void: cl_get_device_info(): returns went from `mixed` to `void`
other constant: CL_TRUE: value went from `1` to `2`
other setting: opencl.persistent_memory: default went from `2G` to `1G`
narrower access: opencl.device: access went from 7 to 4
not static: OpenCL\Type::struct(): static went from true to false
hidden: OpenCL\Type::struct(): public went from true to false
wider property: OpenCL\Type::$size: type went from `int` to `?int`
made final: OpenCL\Exception: final went from false to true
made abstract: OpenCL\Exception: instantiable went from true to false; OpenCL\Exception: abstract methods went from [] to ["hint"]
lost interface: OpenCL\Buffer: ancestors went from ["Countable"] to []
other kind: OpenCL\DType: kind went from `enum` to `class`

against this build: CL_TRUE: value went from `2` to `1`
