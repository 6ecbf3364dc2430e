--TEST--
WordPiece cleans, splits and cuts text as BERT's tokenizer does
--EXTENSIONS--
intl
mbstring
--FILE--
<?php
use Models\{Vocabulary, WordPiece};
require __DIR__ . '/models.inc';
require EXAMPLES . '/models/WordPiece.php';

$pieces = explode(' ', "[PAD] [UNK] [CLS] [SEP] [MASK] a ab abc ##a ##b ##c ##cd cafe Café 0 7 ##7 , \$ ¿ [ ] 日 本 の ##は "
    . "\u{1112} ##\u{1161} ##\u{11AB} ο ##σ 😀");
$vocabulary = Vocabulary::of($pieces);
check('every piece is found', array_map($vocabulary->id(...), [...$pieces, 'b', '']), [...array_keys($pieces), null, null]);
$show = fn (array $ids) => implode(' ', array_map(fn (int $id) => $pieces[$id], $ids));
$tokenizer = new WordPiece($vocabulary, maxTokens: 200);
foreach (
    [
        'empty' => ['', ''],
        'spaces' => [" a\ta\r\na\u{A0}a\u{3000}a\u{2028}a ", 'a a a a a a'],
        'the longest piece first' => ['abca abacd', 'abc ##a ab ##a ##cd'],
        'an unknown end' => ['abcd a', '[UNK] a'],
        'digits' => ['0 77', '0 7 ##7'],
        'accents' => ["CAFÉ cafe\u{301}", 'cafe cafe'],
        'a final sigma' => ['ΟΣ', 'ο ##σ'],
        'punctuation' => ['¿a,$b', '¿ a , $ [UNK]'],
        'Chinese and kana' => ['a日本語のは', 'a 日 本 [UNK] の ##は'],
        'Hangul' => ['한', "\u{1112} ##\u{1161} ##\u{11AB}"],
        'emoji' => ["😀\u{FE0F} 🚀 a😀", '😀 [UNK] [UNK]'],
        'control characters' => ["\u{FEFF}a\0\x0b\u{85}b\u{200D}\u{FFFD}c", 'abc'],
        'invalid UTF-8' => ["a \xff a", 'a [UNK] a'],
        'special tokens' => ['a[SEP]a [sep]', 'a [SEP] a [ [UNK] ]'],
        'the longest word' => [str_repeat('a', 100), 'a' . str_repeat(' ##a', 99)],
        'a longer word' => [str_repeat('a', 101), '[UNK]'],
        'a long text' => [str_repeat('a aa ', 1_000_000), trim(str_repeat('a a ##a ', 66))],
    ] as $label => [$text, $wanted]
) {
    $tokens = $show($tokenizer->encode($text));
    echo $tokens === '[CLS] ' . ltrim("$wanted [SEP]") ? '' : "$label: $tokens\n";
}
check('cut inside a word', $show((new WordPiece($vocabulary, maxTokens: 4))->encode('a aaa')), '[CLS] a a [SEP]');
check('cased', $show((new WordPiece($vocabulary, uncased: false))->encode('Café A')), '[CLS] Café [UNK] [SEP]');
check_failure('no special tokens', fn () => (new WordPiece(Vocabulary::of([])))->encode('a'), 'lacks [CLS]');
?>
--EXPECT--
every piece is found: ok
cut inside a word: ok
cased: ok
no special tokens: ok
