--TEST--
A folder's files become passages that lose no text, in any encoding of lines
--EXTENSIONS--
mbstring
--FILE--
<?php
use Search\Passage;
require __DIR__ . '/models.inc';
require EXAMPLES . '/search/Passage.php';

function passages(array $files, int $fields = 3): array
{
    $folder = scratch_tree();
    foreach ($files as $name => $text) {
        @mkdir(dirname("$folder/$name"));
        file_put_contents("$folder/$name", $text);
    }
    return array_map(fn ($passage) => array_slice(array_values((array) $passage), 0, $fields), [...Passage::allIn("$folder/")]);
}

$files = ['z.TXT' => 'z', 'a b/c.md' => 'c', '.git/d.md' => 'd', 'e.png' => 'e', 'blank.md' => " \n\n", "\xff.md" => "a"];
check('files', passages($files), [['a b/c.md', 1, 'c'], ['z.TXT', 1, 'z'], ['?.md', 1, 'a']]);

$paragraph = trim(str_repeat('word ', 40));
$text = "# One\n\nShort.\n# Two\n\n$paragraph\n\n\n$paragraph\n";
$wanted = [['a.md', 1, "# One\n\nShort."], ['a.md', 4, "# Two\n\n$paragraph"], ['a.md', 9, $paragraph]];
check('headings and paragraphs', passages(['a.md' => $text]), $wanted);
$outline = "Intro\n## A\n```sh\n# a comment\n```\n### B\nb\n## C\nc\n# Title\nd";
check('their headings', array_column(passages(['n.md' => $outline], 4), 3), ['n', 'n > A', 'n > A > B', 'n > C', 'Title']);
check('a BOM and CRLF', passages(['a.md' => "\u{FEFF}" . str_replace("\n", "\r\n", $text)]), $wanted);
check('CR', passages(['a.md' => strtr($text, "\n", "\r")]), $wanted);
foreach (['ISO-8859-1' => ["one\ncafé", 2], 'UTF-16BE' => ["\u{FEFF}one", 1], 'UTF-16LE' => ['one', 1]] as $encoding => [$note, $line]) {
    $files = ['a.md' => 'a', 'b.txt' => mb_convert_encoding($note, $encoding, 'UTF-8')];
    check_failure($encoding, fn () => passages($files), "b.txt, line $line is not UTF-8");
}

foreach (['words' => [' ', 'café'], 'lines' => ["\n", 'a line'], 'characters' => ['', 'a日本😀']] as $label => [$glue, $part]) {
    $texts = array_column(passages(['a.txt' => $text = implode($glue, array_fill(0, 1000, $part))]), 2);
    check("many $label", [implode($glue, $texts), max(array_map(strlen(...), $texts)) <= 600, mb_check_encoding($texts)], [$text, true, true]);
}
?>
--EXPECT--
files: ok
headings and paragraphs: ok
their headings: ok
a BOM and CRLF: ok
CR: ok
ISO-8859-1: ok
UTF-16BE: ok
UTF-16LE: ok
many words: ok
many lines: ok
many characters: ok
