--TEST--
Gpt2 with its cache gives what NumPy gives without one, and generate.php prints it
--EXTENSIONS--
mbstring
--FILE--
<?php
use Models\Gpt2;
require __DIR__ . '/models.inc';
require EXAMPLES . '/models/Gpt2.php';

reference('write_gpt2', $folder = scratch_tree(), -1);
[$gpt, $prompt, $cache] = [Gpt2::load($folder), [ord('i'), ord('n'), 258, 32, ord('a')], []];
[$tokens, $logits] = reference('gpt2', $folder, $prompt, 35);
check('the answer varies', count(array_unique($tokens)) > 10, true);
check_close('logits of the prompt', $gpt->forward($prompt, $cache), $logits[0], 1e-4);
check_close('logits from the cache', $gpt->forward([$tokens[0]], $cache), $logits[1], 1e-4);
check_no_doubles('no doubles', fn () => [...$gpt->generate($prompt, 2)]);

[$made, $built] = [[], []];
foreach ($gpt->generate($prompt, 1000) as $made[]) {
    $built[] = cl_stats()['programs_built'];
}
check('tokens, to the end of the window', $made, $tokens);
check('compiles after the fourth token', end($built) - $built[3], 0);
check('an empty prompt', [...$gpt->generate([], 3)], reference('gpt2', $folder, [259], 3)[0]);

$text = OpenCL\Tokenizer::load("$folder/tokenizer.json")->decode(array_slice($tokens, 0, 6));
check('the command', run_example('generate.php', 'in the a', '6', $folder), [0, "in the a$text\n"]);
check_refusal('a long prompt', run_example('generate.php', str_repeat('a', 40), '1', $folder), 'has 40 tokens');
check_refusal('a bad count', run_example('generate.php', 'a', 'few', $folder), '"few" given');

reference('write_gpt2', $folder, $tokens[5]);
$before = array_slice($tokens, 0, array_search($tokens[5], $tokens));
check('the end of the text', [...Gpt2::load($folder)->generate($prompt, 20)], $before);
?>
--EXPECT--
the answer varies: ok
logits of the prompt: ok
logits from the cache: ok
no doubles: ok
tokens, to the end of the window: ok
compiles after the fourth token: ok
an empty prompt: ok
the command: ok
a long prompt: ok
a bad count: ok
the end of the text: ok
