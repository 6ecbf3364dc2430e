<?php

// A search page. A worker keeps the models and the index between requests:
//   SEARCH_INDEX=docs.safetensors php -S localhost:8000 examples/search/page.php

declare(strict_types=1);

use Search\SearchIndex;

require __DIR__ . '/SearchIndex.php';

$question = is_string($_GET['q'] ?? null) ? trim(mb_scrub($_GET['q'], 'UTF-8')) : '';
[$hits, $failed] = [[], false];
try {
    $path = getenv('SEARCH_INDEX') ?: throw new RuntimeException('Set SEARCH_INDEX to the file that index.php wrote');
    $hits = $question === '' ? [] : SearchIndex::open($path)->search($question);
} catch (Exception $error) {
    // The message names paths, which are not for visitors.
    error_log($error->getMessage());
    http_response_code(500);
    $failed = true;
}
header('Content-Type: text/html; charset=utf-8');

?>
<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width">
<title>Search</title>
<style>
    body { font: 1rem/1.5 system-ui, sans-serif; max-width: 50rem; margin: 2rem auto; padding: 0 1rem }
    form { display: flex; gap: 0.5rem }
    input { flex: 1; font: inherit }
    h2 { font-size: 1rem; margin: 2rem 0 0 }
    p { white-space: pre-wrap; overflow-wrap: anywhere; margin: 0 }
</style>
<form>
    <input type="search" name="q" value="<?= htmlspecialchars($question) ?>" aria-label="Question" autofocus>
    <button>Search</button>
</form>
<?php if ($failed) : ?>
    <p>The search failed. The server's error log says why.</p>
<?php endif ?>
<?php foreach ($hits as [$score, $passage]) : ?>
    <h2><?= htmlspecialchars("$passage->file:$passage->line") ?> <small><?= sprintf('%.3f', $score) ?></small></h2>
    <p><?= htmlspecialchars($passage->text) ?></p>
<?php endforeach ?>
</html>
