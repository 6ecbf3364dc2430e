--TEST--
The comparison of names reports each kind of break, and lets additions pass
--FILE--
<?php
require __DIR__ . '/names.inc';

$released = ['CL_TRUE' => [], 'A::f()' => ['$a', '$b?']];
foreach ([
    'the same' => $released,
    'a new name' => $released + ['A->g()' => ['$a']],
    'a new optional parameter' => ['A::f()' => ['$a', '$b?', '$c?']] + $released,
    'made optional' => ['A::f()' => ['$a?', '$b?']] + $released,
    'removed' => ['A::f()' => ['$a', '$b?']],
    'no longer static' => ['CL_TRUE' => [], 'A->f()' => ['$a', '$b?']],
    'a parameter removed' => ['A::f()' => ['$a']] + $released,
    'renamed' => ['A::f()' => ['$x', '$b?']] + $released,
    'reordered' => ['A::f()' => ['$b?', '$a?']] + $released,
    'made required' => ['A::f()' => ['$a', '$b']] + $released,
    'made a reference' => ['A::f()' => ['&$a', '$b?']] + $released,
    'a new required parameter' => ['A::f()' => ['$a', '$b?', '$c']] + $released,
] as $label => $current) {
    echo "$label: ", implode('; ', name_breaks($released, $current)) ?: 'passes', "\n";
}
echo implode(', ', spell_parameters(new ReflectionFunction(fn ($a, &$b = null, ...$c) => 0))), "\n";
?>
--EXPECT--
the same: passes
a new name: passes
a new optional parameter: passes
made optional: passes
removed: CL_TRUE is gone
no longer static: A::f() is gone
a parameter removed: A::f() took ($a, $b?), not ($a)
renamed: A::f() took ($a, $b?), not ($x, $b?)
reordered: A::f() took ($a, $b?), not ($b?, $a?)
made required: A::f() took ($a, $b?), not ($a, $b)
made a reference: A::f() took ($a, $b?), not (&$a, $b?)
a new required parameter: A::f() took ($a, $b?), not ($a, $b?, $c)
$a, &$b?, ...$c?
