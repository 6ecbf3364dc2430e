--TEST--
The search example indexes a folder, answers a question, and serves the same on a page
--EXTENSIONS--
mbstring
pdo_sqlite
--FILE--
<?php
use OpenCL\ML\Embedder;
require __DIR__ . '/models.inc';
require EXAMPLES . '/search/SearchIndex.php';

$scratch = scratch_tree();
[$model, $notes, $index] = ["$scratch/tiny model", "$scratch/my notes", "$scratch/my index.safetensors"];
reference('write_bert', $model);
mkdir($notes);
check_refusal('an empty folder', run_example('search/index.php', $notes, $index, $model), 'has no .txt');
check_refusal('no folder', run_example('search/index.php', "$notes/none", $index, $model), 'none is not a folder');
check_refusal('no index', run_example('search/ask.php', $index, 'why'), 'There is no index');

// More than one batch, in no order of length.
mt_srand(1);
$texts = ['<i>.md' => '<script>"x"</script>'];
for ($i = 10; $i < 80; $i++) {
    $texts["$i.txt"] = substr(str_shuffle('abcdefghijklmnopqrstuvwxyz'), 0, mt_rand(3, 26));
}
array_map(fn ($name, $text) => file_put_contents("$notes/$name", "$text\r\n"), array_keys($texts), $texts);
check_refusal('no model', run_example('search/index.php', $notes, $index, $notes), 'lacks config.json');
[$status, $output] = run_example('search/index.php', $notes, $index, $model, 'p ', 'q ');
check('progress', $status ? $output : preg_match('/#\.+\] 64 of 71.*#\] 71 of 71 passages\n/s', $output), 1);

$question = '<script>"y"</script>';
$read = array_map(fn ($name, $text) => 'p ' . pathinfo($name, PATHINFO_FILENAME) . "\n$text", array_keys($texts), $texts);
$vectors = Embedder::load($model)->embed(["q $question", ...$read])->normalize()->toArray();
$asked = array_shift($vectors);
$scores = array_combine(array_keys($texts), array_map(fn ($row) => array_sum(array_map(fn ($a, $b) => $a * $b, $row, $asked)), $vectors));
arsort($scores);
$best = array_keys(array_slice($scores, 0, 5));
$wanted = implode(array_map(fn ($name) => sprintf("%.3f  %s:1\n    %s\n\n", $scores[$name], $name, $texts[$name]), $best));
check('the answer', run_example('search/ask.php', $index, $question), [0, $wanted]);
check_no_doubles('no doubles', fn () => Search\SearchIndex::open($index)->search($question));
check_refusal('an empty question', run_example('search/ask.php', $index, ' '), 'The question is empty');

$address = serve(EXAMPLES . '/search/page.php', ['SEARCH_INDEX' => $index], "$scratch/log");
$options = stream_context_create(['http' => ['ignore_errors' => true, 'timeout' => 200]]);
$get = fn (mixed $question) => file_get_contents("$address/?" . http_build_query(['q' => $question]), context: $options);
$hits = fn (string $page) => preg_match_all('/<h2>(.*):1 /', $page, $found) ? array_map(html_entity_decode(...), $found[1]) : [];
$page = $get($question);
check('the page', $hits($page), $best);
check('is escaped', [preg_match('/<script|<i>|"[xy]"/', $page), substr_count($page, '&lt;script&gt;&quot;')], [0, 2]);
check('no question', [$hits($get('')), $get(['a list']) === $get('')], [[], true]);
check('invalid UTF-8', count($hits($get("a\xff"))), 5);

$embedded = fn () => strstr(run_example('search/index.php', $notes, $index, $model, 'p ', 'q ')[1], 'embedded');
check('nothing has changed', $embedded(), "embedded 0 of its 71 passages\n");
file_put_contents("$notes/10.txt", 'other words');
check('one file has', $embedded(), "embedded 1 of its 71 passages\n");

array_map(unlink(...), glob("$notes/*.txt"));
run_example('search/index.php', $notes, $index, $model);
check('a rebuilt index', $hits($get($question)), ['<i>.md']);

file_put_contents("$scratch/other", str_repeat('x', 9999));
rename("$scratch/other", $index);
check_refusal('another file', run_example('search/ask.php', $index, 'why'), 'not a vector index');
$page = $get('why');
check('the cause is only in the log', [str_contains($page, 'search failed'), str_contains($page, $scratch), str_contains(file_get_contents("$scratch/log"), 'vector index')], [true, false, true]);
?>
--EXPECT--
an empty folder: ok
no folder: ok
no index: ok
no model: ok
progress: ok
the answer: ok
no doubles: ok
an empty question: ok
the page: ok
is escaped: ok
no question: ok
invalid UTF-8: ok
nothing has changed: ok
one file has: ok
a rebuilt index: ok
another file: ok
the cause is only in the log: ok
