<?php

// Prints docs/reference.md from stubs/. `./dev docs` runs it without the extension, whose names the stubs declare.

declare(strict_types=1);

require __DIR__ . '/stubs.inc';

const INTRODUCTION = <<<'TEXT'
# Reference

<!-- Written by `./dev docs` from stubs/. Edit those, not this page. -->

The classes are in the namespace `OpenCL`, and their properties are read-only. These rules hold throughout:

| subject | rule |
| --- | --- |
| a wrong argument | PHP's own `TypeError` or `ValueError` |
| a driver's failure | a method throws `OpenCL\Exception`; a `cl_*` function warns and returns `false` |
| `&$errcode` | gets the `CL_*` status, in place of the warning |
| `$wait_for`, `&$event` | the events that a command waits for, and its own event |
| `$name` of an info function | one query's value; without it, an array of all of them with lower-case keys |
| callbacks | run on PHP's thread, by the end of the next call that waits |
TEXT;

/** A docblock's prose, and its tags as [name, text]. */
final class Doc
{
    public string $prose;

    /** @var list<array{string, string}> */
    public array $tags = [];

    public function __construct(string|false $comment)
    {
        $text = preg_replace(['~^/\*\*|\*/$~', '~^[ \t]*\*~m'], '', (string) $comment);
        $parts = preg_split('/^\s*@/m', $text);
        $parts = preg_replace(['/\s+/', '/^ | $|(?<=\{) | (?=\})/'], [' ', ''], $parts);
        $this->prose = array_shift($parts);
        foreach ($parts as $tag) {
            $this->tags[] = explode(' ', $tag, 2) + [1 => ''];
        }
    }

    /** @return list<array{string, string}> The type of each such tag, and the text after it. */
    public function typed(string $name): array
    {
        // A type ends at the first space that is outside brackets and is not a callable's ": ".
        $pattern = '/^((?:[^\s<({:]|: ?|([<({](?:[^<>(){}]|(?2))*[>)}]))+) ?(.*)/';
        $found = [];
        foreach ($this->tags as [$tag, $text]) {
            if ($tag === $name && preg_match($pattern, $text, $match)) {
                $found[] = [$match[1], $match[3]];
            }
        }
        return $found;
    }
}

function short(string $name): string
{
    return preg_replace('/\\\\?OpenCL\\\\|\\\\/', '', $name);
}

function default_of(ReflectionParameter $parameter): string
{
    $value = $parameter->getDefaultValue();
    return short(match (true) {
        $parameter->isDefaultValueConstant() => $parameter->getDefaultValueConstantName(),
        $value === null, is_array($value) => json_encode($value),
        default => var_export($value, true),
    });
}

function callable_entry(ReflectionFunctionAbstract $function): string
{
    $doc = new Doc($function->getDocComment());
    $class = $function instanceof ReflectionMethod ? $function->class : '';
    [$types, $notes, $parameters] = [[], '', []];
    foreach ($doc->typed('param') as [$type, $rest]) {
        [$name, $note] = explode(' ', ltrim($rest, '&.'), 2) + [1 => ''];
        $types[$name] = $type;
        $notes .= $note === '' ? '' : "\n  - `$name`: $note";
    }
    foreach ($function->getParameters() as $parameter) {
        $name = "\$$parameter->name";
        $type = short($types[$name] ?? type_name($parameter->getType(), $class));
        $parameters[] = ($parameter->isPassedByReference() ? '&' : "$type ") . ($parameter->isVariadic() ? '...' : '')
            . $name . ($parameter->isDefaultValueAvailable() ? ' = ' . default_of($parameter) : '');
    }
    foreach ($doc->typed('throws') as [$type, $condition]) {
        $notes .= $condition === '' ? '' : "\n  - Throws `" . short($type) . "` $condition";
    }
    [$returns, $note] = $doc->typed('return')[0] ?? [type_name($function->getReturnType(), $class), ''];
    $signature = '(' . implode(', ', $parameters) . ')' . ($returns === '' ? '' : ': ' . short($returns));
    $static = $class !== '' && $function->isStatic() ? short($class) . '::' : '';
    return entry("**`$static$function->name`**`$signature`", trim("$doc->prose $note")) . $notes;
}

function property_entry(ReflectionProperty $property): string
{
    $doc = new Doc($property->getDocComment());
    [$type, $note] = $doc->typed('var')[0] ?? [type_name($property->getType(), $property->class), ''];
    return entry("**`\$$property->name`** `" . short($type) . '`', trim("$doc->prose $note"));
}

function entry(string $head, string $prose): string
{
    return "- $head" . ($prose === '' ? '' : "<br>\n  $prose");
}

function class_section(ReflectionClass $class): string
{
    // As written, since what PHP adds to the interfaces differs between its versions.
    $declaration = short(trim(file($class->getFileName())[$class->getStartLine() - 1]));
    $own = fn (ReflectionProperty|ReflectionMethod $member): bool => $member->class === $class->name;
    $written = fn (ReflectionMethod $method): bool => $own($method) && $method->isUserDefined();
    $entries = [
        ...array_map(fn (string $name): string => "- `$name`", array_keys($class->getConstants())),
        ...array_map(property_entry(...), $class->isEnum() ? [] : array_filter($class->getProperties(), $own)),
        ...array_map(callable_entry(...), array_filter($class->getMethods(), $written)),
    ];
    $prose = (new Doc($class->getDocComment()))->prose;
    return trim("### {$class->getShortName()}\n\n`$declaration`\n\n$prose\n\n" . implode("\n", $entries));
}

/** @param list<ReflectionFunction> $functions Those of one file, whose docblock gives the title and what they share. */
function function_section(array $functions): string
{
    preg_match('~/\*\*.*?\*/~s', file_get_contents($functions[0]->getFileName()), $comment);
    [$title, $prose] = explode('.', (new Doc($comment[0]))->prose, 2);
    return trim("### $title\n\n" . trim($prose)) . "\n\n" . implode("\n", array_map(callable_entry(...), $functions));
}

[$functions, $classes, $constants] = load_stubs();
$byFile = [];
foreach ($functions as $function) {
    $byFile[$function->getFileName()][] = $function;
}
echo implode("\n\n", [
    INTRODUCTION,
    '## Classes',
    ...array_map(class_section(...), $classes),
    '## Functions',
    ...array_map(function_section(...), array_values($byFile)),
    '## Constants',
    sprintf(
        "[stubs/constants.php](../stubs/constants.php) lists all %d with their values: those of Khronos's `cl.h`,\n"
        . "and `CL_C_TYPE_*` for OpenCL C's types.\n",
        count($constants),
    ),
]);
