--TEST--
all-MiniLM-L6-v2 gives the tokens of `tokenizers`, and embeddings within 1e-5 of onnxruntime's
--DESCRIPTION--
The model is downloaded, unless OPENCL_TEST_MODELS names a folder that holds it as OWNER/NAME.
--EXTENSIONS--
curl
--INI--
memory_limit=128M
--FILE--
<?php
use OpenCL\ML\{Embedder, Hub\ModelFiles};
require __DIR__ . '/../models/models.inc';
require __DIR__ . '/../../packages/ml/autoload.php';

$local = getenv('OPENCL_TEST_MODELS') ? getenv('OPENCL_TEST_MODELS') . '/' : '';
$model = "{$local}sentence-transformers/all-MiniLM-L6-v2";
$texts = [
    '',
    'How do I keep an array between requests?',
    "Crème brûlée, naïve Ångström, İstanbul, straße, ΟΔΟΣ, Привет, cafe\u{301}",
    '日本語のテキストと中文文本。ガギグ',
    '한국어 문장입니다',
    'مرحبا بالعالم שָׁלוֹם नमस्ते สวัสดี',
    "😀 good👍🏽 👨‍👩‍👧 ❤\u{FE0F} ©",
    "\u{FEFF}a\0b\x0bc\u{85}d\u{200B}e\u{FFFD}f\u{E000} g\u{A0}h\u{2028}i\r\n\tj",
    '$x = $a[0] ** 2; // “it’s” 3.14—or… [SEP] a[MASK]b [cls]',
    str_repeat('x', 100) . ' ' . str_repeat('y', 101),
    str_repeat('Tokenization of unaffordable lengths. ', 100),
];
[$ids, $vectors] = json_decode(numpy(
    'import json, onnxruntime, tokenizers
tokenizer = tokenizers.Tokenizer.from_file(sys.argv[1])
tokenizer.no_padding()
tokenizer.enable_truncation(256)
session = onnxruntime.InferenceSession(sys.argv[2], providers=["CPUExecutionProvider"])
def embed(ids):
    ids = np.array([ids])
    mean = session.run(None, dict(input_ids=ids, attention_mask=ids * 0 + 1, token_type_ids=ids * 0))[0][0].mean(0)
    return (mean / np.linalg.norm(mean)).tolist()
ids = [tokenizer.encode(text).ids for text in json.loads(sys.argv[3])]
print([ids, [embed(row) for row in ids]])',
    $path = ModelFiles::open($model)->path('tokenizer.json'),
    ModelFiles::open("{$local}Xenova/all-MiniLM-L6-v2")->path('onnx/model.onnx'),
    json_encode($texts),
));

$embedder = Embedder::load($model);
check('tokens', array_map(fn ($text) => OpenCL\Tokenizer::load($path)->encode($text, maxLength: 256), $texts), $ids);
check_close('a batch', $embedder->embed($texts), $vectors, 1e-5);
check_close('one text', $embedder->embed([$texts[1]]), [$vectors[1]], 1e-5);
?>
--EXPECT--
tokens: ok
a batch: ok
one text: ok
