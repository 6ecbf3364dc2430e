--TEST--
BytePairs splits words and merges bytes as GPT-2's tokenizer does
--EXTENSIONS--
mbstring
--FILE--
<?php
use Models\BytePairs;
require __DIR__ . '/models.inc';
require EXAMPLES . '/models/BytePairs.php';

// GPT-2's own order of the bytes: the printable ones, then the others from U+0100 on.
$letters = array_map(mb_chr(...), [...range(33, 126), ...range(161, 172), ...range(174, 323)]);
$merges = ['b c', 'a b', 'a a', 'Ġ a', 'Ġ Ġ', "' s", '1 2', 'Ã ©', 'a 1', 's a'];
$pieces = [...$letters, ...str_replace(' ', '', $merges), '<|endoftext|>'];
$tokenizer = new BytePairs(array_flip($pieces), $merges);
foreach (
    [
        'empty' => ['', ''],
        'the first merge wins' => ['abc', 'a bc'],
        'from the left' => ['aaa', 'aa a'],
        'the last space joins the word' => ["a   a\n", 'a ĠĠ Ġa Ċ'],
        'no merge across words' => ["a12'sa", "a 12 's a"],
        'bytes' => ['é😀', 'Ã© ð Ł ĺ Ģ'],
        'the end of a text' => ['a<|endoftext|>', 'a <|endoftext|>'],
    ] as $label => [$text, $wanted]
) {
    $ids = $tokenizer->encode($text);
    check($label, [implode(' ', array_map(fn ($id) => $pieces[$id], $ids)), $tokenizer->decode($ids)], [$wanted, $text]);
}
$all = implode(array_map(mb_chr(...), range(0, 3000)));
check('there and back', $tokenizer->decode($tokenizer->encode($all)), $all);
check('invalid UTF-8', $tokenizer->decode($tokenizer->encode("a\xffb")), 'a?b');
?>
--EXPECT--
empty: ok
the first merge wins: ok
from the left: ok
the last space joins the word: ok
no merge across words: ok
bytes: ok
the end of a text: ok
there and back: ok
invalid UTF-8: ok
