--TEST--
A Tokenizer encodes texts, pairs and batches, obeys its settings, and refuses bad input by name
--FILE--
<?php
use OpenCL\{DType, Tokenizer};
require __DIR__ . '/text.inc';

$lines = "[UNK]\n[PAD]\n[CLS]\n[SEP]\nun\n##able\ncafe\ncafé\nCafé\n!\n";
$bert = tokenizer_of(['vocab.txt' => $lines]);
check('pieces', $bert->encode('Unable, Café!'), [2, 4, 5, 0, 6, 9, 3]);
check('without special tokens', $bert->encode('unable', special: false), [4, 5]);
check('a pair', $bert->encode('un', 'cafe'), [2, 4, 3, 6, 3]);
check('the longer is cut', $bert->encode('un', 'cafe ! ! !', maxLength: 6), [2, 4, 3, 6, 9, 3]);
check('decoded', [$bert->decode([2, 4, 5, 3]), $bert->decode([2, 4, 3], special: true)], ['unable', '[CLS] un [SEP]']);
$batch = $bert->encodeBatch(['a' => 'un', 'b' => 'unable'], ['!', '!']);
check('a batch', array_map(fn ($array) => $array->toArray(), $batch), [
    'input_ids' => [[2, 4, 3, 9, 3, 1], [2, 4, 5, 3, 9, 3]],
    'attention_mask' => [[1, 1, 1, 1, 1, 0], [1, 1, 1, 1, 1, 1]],
    'token_type_ids' => [[0, 0, 0, 1, 1, 0], [0, 0, 0, 0, 1, 1]],
]);
check('an empty one', [($ids = $bert->encodeBatch([])['input_ids'])->shape, $ids->dtype], [[0, 0], DType::Int64]);

$with = fn (array $config) => tokenizer_of(['vocab.txt' => $lines, 'tokenizer_config.json' => $config]);
check('case', $with(['do_lower_case' => false])->encode('Café'), [2, 8, 3]);
check('accents', $with(['strip_accents' => false])->encode('Café'), [2, 7, 3]);
$left = $with(['padding_side' => 'left', 'truncation_side' => 'left']);
check('sides', $left->encodeBatch(['', 'un !'], maxLength: 3)['input_ids']->toArray(), [[1, 2, 3], [2, 9, 3]]);
check('a BOM and CRLF', tokenizer_of(['vocab.txt' => "\u{FEFF}" . str_replace("\n", "\r\n", $lines)])->encode('un?'), [2, 4, 0, 3]);

$bytes = tokenizer_of(['tokenizer.json' => byte_tokenizer()]);
check('bytes and added tokens', $bytes->encode('é <|end|>'), [0xC3, 0xA9, 32, 257]);
check('half a character', $bytes->decode([97, 0xC3]), "a\u{FFFD}");

file_put_contents($path = scratch_folder() . '/vocab.txt', $lines);
Tokenizer::load($path);
file_put_contents($path, "tea\n", FILE_APPEND);
check('a changed file', Tokenizer::load($path)->encode('tea'), [2, 10, 3]);

check_failure('Latin-1', fn () => $bert->encode("caf\xe9"), '($text) must be valid UTF-8, and byte 3');
check_failure('in a batch', fn () => $bert->encodeBatch(['a', "\xff"]), '($texts) [1] must be valid UTF-8');
check_failure('a NULL', fn () => $bert->encodeBatch([null]), 'null given');
check_failure('too few pairs', fn () => $bert->encodeBatch(['a'], []), 'one for each of the 1 texts');
check_failure('no room', fn () => $bert->encode('a', maxLength: 2), 'must be greater than 2');
check_failure('a negative id', fn () => $bert->decode([-100]), '-100 given');
check_failure('no file', fn () => Tokenizer::load("$path.json"), 'No such file');
check_failure('a page', fn () => tokenizer_of(['tokenizer.json' => '<html>']), 'holds no JSON object');
check_failure('another file', fn () => tokenizer_of(['tokenizer.json' => ['a' => 1]]), 'Cannot load');
$code = 'OpenCL\Tokenizer::load($argv[1]); ini_set("open_basedir", "/nowhere"); OpenCL\Tokenizer::load($argv[1]);';
check('a kept one beyond open_basedir', str_contains(run_php(['-r', $code, $path])[1], 'open_basedir restriction'), true);
?>
--EXPECTREGEX--
([^\n]+: ok\n?){24}
