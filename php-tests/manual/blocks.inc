<?php

// Runs the ```php blocks of a Markdown page. Each is a whole script, without its opening tag.

require_once __DIR__ . '/../common.inc';

/** @return array<int, string> Each block, by the line that it starts on. */
function php_blocks(string $markdown): array
{
    preg_match_all('/^( *)```php *\n(.*?)^\1```/ms', $markdown, $matches, PREG_SET_ORDER | PREG_OFFSET_CAPTURE);
    $blocks = [];
    foreach ($matches as [, [$indent], [$code, $offset]]) {
        $blocks[substr_count($markdown, "\n", 0, $offset) + 1] = preg_replace("/^$indent/m", '', $code);
    }
    return $blocks;
}

function remove_tree(string $path): void
{
    if (is_link($path) || !is_dir($path)) {
        unlink($path);
        return;
    }
    array_map(fn (string $name) => remove_tree("$path/$name"), array_diff(scandir($path), ['.', '..']));
    rmdir($path);
}

/** Runs a block in an empty folder. Gives its output if it threw, warned or exited with an error, or else null. */
function block_failure(string $code, int $line = 1): ?string
{
    $scratch = sys_get_temp_dir() . '/opencl-manual-' . bin2hex(random_bytes(8));
    mkdir($scratch, 0700);
    // The child changes folder itself, since a thread-safe PHP does not pass its own on.
    file_put_contents("$scratch/enter.php", '<?php chdir(__DIR__);');
    // Padded, so that a message has the page's line number.
    file_put_contents("$scratch/block.php", '<?php ' . str_repeat("\n", $line - 1) . $code);
    [$status, $output] = run_php([
        '-derror_reporting=-1',
        '-dzend.assertions=1',
        '-dlog_errors=1',
        "-derror_log=$scratch/errors",
        "-dauto_prepend_file=$scratch/enter.php",
        "$scratch/block.php",
    ]);
    $failed = $status !== 0 || file_exists("$scratch/errors");
    remove_tree($scratch);
    return $failed ? "exit status $status\n$output" : null;
}
