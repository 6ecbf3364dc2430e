<?php

/** The SPIR-V of `kernel void answer(global uint *out) { *out = C; }`, where C is specialization constant 7, or 42. */
function spirv_module(): string
{
    [$uint, $void, $pointer, $signature, $constant, $kernel, $out, $label, $bound] = range(1, 9);
    $text = fn (string $text): array => unpack('V*', $text . str_repeat("\0", 4 - strlen($text) % 4));
    $instructions = [
        [17, 4], // OpCapability Addresses
        [17, 6], // OpCapability Kernel
        [14, 2, 2], // OpMemoryModel Physical64 OpenCL
        [15, 6, $kernel, ...$text('answer')], // OpEntryPoint Kernel
        [3, 3, 102000], // OpSource OpenCL_C 1.2
        [5, $out, ...$text('out')], // OpName
        [71, $constant, 1, 7], // OpDecorate SpecId
        [21, $uint, 32, 0], // OpTypeInt
        [19, $void], // OpTypeVoid
        [32, $pointer, 5, $uint], // OpTypePointer CrossWorkgroup
        [33, $signature, $void, $pointer], // OpTypeFunction
        [50, $uint, $constant, 42], // OpSpecConstant
        [54, $void, $kernel, 0, $signature], // OpFunction
        [55, $pointer, $out], // OpFunctionParameter
        [248, $label], // OpLabel
        [62, $out, $constant], // OpStore
        [253], // OpReturn
        [56], // OpFunctionEnd
    ];
    $module = pack('V*', 0x07230203, 0x00010000, 0, $bound, 0);
    foreach ($instructions as $words) {
        $module .= pack('V*', count($words) << 16 | $words[0], ...array_slice($words, 1));
    }
    return $module;
}
