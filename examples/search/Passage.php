<?php

declare(strict_types=1);

namespace Search;

use FilesystemIterator;
use Generator;
use RecursiveCallbackFilterIterator;
use RecursiveDirectoryIterator;
use RecursiveIteratorIterator;
use RuntimeException;
use SplFileInfo;

/** A few lines of a file: what a search finds. */
final class Passage
{
    /** In bytes. A model reads a few hundred tokens, and a line or two say too little. */
    private const LONGEST = 600;
    private const SHORTEST = 150;

    /** @param string $headings the file's title, and the headings that the passage stands under */
    public function __construct(
        public readonly string $file,
        public readonly int $line,
        public readonly string $text,
        public readonly string $headings = '',
    ) {
    }

    /** What a model reads. A passage often does not say what it is about, and its headings do. */
    public function inContext(): string
    {
        return "$this->headings\n$this->text";
    }

    /** @return Generator<self> those of every text and Markdown file that is not hidden, in subfolders too */
    public static function allIn(string $folder): Generator
    {
        is_dir($folder) || throw new RuntimeException("$folder is not a folder");
        $tree = new RecursiveIteratorIterator(new RecursiveCallbackFilterIterator(
            new RecursiveDirectoryIterator($folder, FilesystemIterator::SKIP_DOTS),
            fn (SplFileInfo $entry): bool => !str_starts_with($entry->getFilename(), '.'),
        ));
        $paths = [];
        foreach ($tree as $path => $entry) {
            if ($entry->isFile() && preg_match('/\.(txt|md|markdown)$/i', $path)) {
                $paths[$tree->getSubPathname()] = $path;
            }
        }
        ksort($paths);
        foreach ($paths as $name => $path) {
            yield from self::split($path, mb_scrub($name, 'UTF-8'));
        }
    }

    /** @return Generator<self> each ends before a heading, after a paragraph, or when it is full */
    private static function split(string $path, string $name): Generator
    {
        [$text, $first, $isInCode] = ['', 0, false];
        // By level. The file's name is its title until it has a heading of the first level.
        $headings = [1 => pathinfo($name, PATHINFO_FILENAME)];
        foreach (self::lines($path) as $number => $line) {
            $isInCode = str_starts_with($line, '```') ? !$isInCode : $isInCode;
            $isHeading = !$isInCode && preg_match('/^(#+) (.*)/', $line, $heading);
            $ends = trim($line) === '' ? strlen($text) >= self::SHORTEST : $isHeading;
            if ($text !== '' && ($ends || strlen($text . $line) > self::LONGEST)) {
                yield new self($name, $first, rtrim($text), implode(' > ', $headings));
                $text = '';
            }
            if ($isHeading) {
                $level = strlen($heading[1]);
                $headings = array_filter($headings, fn (int $other): bool => $other < $level, ARRAY_FILTER_USE_KEY);
                $headings[$level] = trim($heading[2]);
            }
            if ($text !== '' || trim($line) !== '') {
                $first = $text === '' ? $number : $first;
                $text .= $line;
            }
        }
        if ($text !== '') {
            yield new self($name, $first, rtrim($text), implode(' > ', $headings));
        }
    }

    /** @return Generator<int, string> by line number; a long line comes in parts */
    private static function lines(string $path): Generator
    {
        $file = @fopen($path, 'r') ?: throw new RuntimeException("Cannot read $path");
        for ($number = 1; ($text = fgets($file)) !== false;) {
            // UTF-16 can pass for UTF-8 that is full of zeros.
            if (!mb_check_encoding($text, 'UTF-8') || str_contains($text, "\0")) {
                throw new RuntimeException("$path, line $number is not UTF-8 text. Save the file as UTF-8");
            }
            $text = strtr($text, ["\u{FEFF}" => '', "\r\n" => "\n", "\r" => "\n"]);
            foreach (preg_split('/(?<=\n)/', $text, flags: PREG_SPLIT_NO_EMPTY) as $line) {
                foreach (self::parts($line) as $part) {
                    yield $number => $part;
                }
                $number++;
            }
        }
    }

    /** @return Generator<string> each fits a passage, and ends at a space where there is one */
    private static function parts(string $line): Generator
    {
        for ($at = 0; $at < strlen($line); $at += strlen($part)) {
            $part = mb_strcut(substr($line, $at, self::LONGEST + 1), 0, self::LONGEST, 'UTF-8');
            $space = strlen($line) - $at > self::LONGEST ? strrpos($part, ' ') : false;
            $part = $space ? substr($part, 0, $space + 1) : $part;
            yield $part;
        }
    }
}
