--TEST--
A program refuses what its state does not allow
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context] = setup();
$new = fn (string $source = 'kernel void k(void) {}') => cl_create_program_with_source($context, $source);
[$unbuilt, $broken, $built, $compiled] = [$new(), $new('kernel void k('), $new(), $new()];
@cl_build_program($broken);
cl_build_program($built);
cl_compile_program($compiled);

foreach (['unbuilt' => $unbuilt, 'broken' => $broken] as $label => $program) {
    $info = cl_get_program_info($program);
    check("$label has no binary", [$info['binaries'], $info['binary_sizes'], $info['kernel_names']], [[''], [0], null]);
}
foreach (['unbuilt' => $unbuilt, 'broken' => $broken, 'compiled' => $compiled] as $label => $program) {
    outcome("kernel of $label", fn () => cl_create_kernel($program, 'k'));
}
foreach (['unbuilt' => $unbuilt, 'broken' => $broken, 'built' => $built] as $label => $program) {
    outcome("link with $label", fn () => cl_link_program($context, [$compiled, $program]), 'program 1');
}
outcome('link with itself', fn () => cl_link_program($context, [$compiled, $compiled]), 'twice');
outcome('link in another context', fn () => cl_link_program(setup()[0], [$compiled]));
outcome('build of a linked program', fn () => cl_build_program(cl_link_program($context, [$compiled])));

$kernel = cl_create_kernel($built, 'k');
outcome('rebuild with a live kernel', fn () => cl_build_program($built), 'kernels');
outcome('compile with a live kernel', fn () => cl_compile_program($built), 'kernels');
$kernel = null;
outcome('rebuild without', fn () => cl_build_program($built, null, '-D OTHER'));
?>
--EXPECT--
unbuilt has no binary: ok
broken has no binary: ok
kernel of unbuilt: INVALID_PROGRAM_EXECUTABLE
kernel of broken: INVALID_PROGRAM_EXECUTABLE
kernel of compiled: INVALID_PROGRAM_EXECUTABLE
link with unbuilt: INVALID_OPERATION
link with broken: INVALID_OPERATION
link with built: INVALID_OPERATION
link with itself: ValueError
link in another context: INVALID_CONTEXT
build of a linked program: INVALID_OPERATION
rebuild with a live kernel: INVALID_OPERATION
compile with a live kernel: INVALID_OPERATION
rebuild without: accepted
