--TEST--
Each method and named argument in the table of docs/numpy.md exists
--FILE--
<?php
/** @return list<string> what is wrong with the calls in a piece of PHP */
function faults(string $code): array
{
    $tokens = array_values(array_filter(PhpToken::tokenize("<?php $code;", TOKEN_PARSE), fn ($token) => !$token->isIgnorable()));
    [$faults, $calls] = [[], []];
    foreach ($tokens as $at => $token) {
        [$owner, $before, $after] = array_map(fn (int $step) => $tokens[$at + $step]->text ?? '', [-2, -1, 1]);
        if ($token->is('(')) {
            [$calls[], $method] = [$method ?? null, null];
        } elseif ($token->is(')')) {
            array_pop($calls);
        } elseif (in_array($before, ['->', '::'])) {
            $class = new ReflectionClass('OpenCL\\' . ($before === '::' ? $owner : 'NDArray'));
            // PHP ignores the case of a method's name, and the manual must not.
            $method = array_column($class->getMethods(), null, 'name')[$token->text] ?? null;
            if ($after === '(' ? $method?->isStatic() !== ($before === '::') : !$class->hasConstant($token->text)) {
                $faults[] = "no $before$token->text";
            }
        } elseif ($after === ':' && !in_array($token->text, array_column(end($calls)?->getParameters() ?? [], 'name'))) {
            $faults[] = "no argument $token->text";
        }
    }
    return $faults;
}

preg_match_all('/^\|[^|]+\| (`.*`) \|$/m', file_get_contents(__DIR__ . '/../../docs/numpy.md'), $cells);
preg_match_all('/`([^`]+)`/', implode($cells[1]), $pieces);
foreach ($pieces[1] as $code) {
    echo implode(array_map(fn (string $fault) => "$code: $fault\n", faults($code)));
}
echo 'checked ', count($pieces[1]), "\n";
echo implode(', ', faults('$a->zeroslike()->take(NDArray::sum(DType::Float8), axis: 0, dim: 1)')), "\n";
?>
--EXPECTREGEX--
checked [1-9]\d+
no ->zeroslike, no ::sum, no ::Float8, no argument dim
