<?php

require_once __DIR__ . '/../arrays/arrays.inc';

/** Writes files into a new folder, and loads the first as a tokenizer. An array is written as JSON. */
function tokenizer_of(array $files): OpenCL\Tokenizer
{
    $folder = scratch_folder();
    foreach ($files as $name => $contents) {
        file_put_contents("$folder/$name", is_array($contents) ? json_encode($contents) : $contents);
    }
    return OpenCL\Tokenizer::load("$folder/" . array_key_first($files));
}

/** A tokenizer.json whose ids are bytes, and then 256 for <|start|> and 257 for <|end|>. */
function byte_tokenizer(): array
{
    $vocabulary = [];
    $spare = 256;
    foreach (range(0, 255) as $byte) {
        $isPrintable = ($byte > 32 && $byte < 127) || ($byte > 160 && $byte !== 173);
        $vocabulary[json_decode(sprintf('"\u%04x"', $isPrintable ? $byte : $spare++))] = $byte;
    }
    $flags = ['single_word' => false, 'lstrip' => false, 'rstrip' => false, 'normalized' => false, 'special' => true];
    $byteLevel = ['type' => 'ByteLevel', 'add_prefix_space' => false, 'trim_offsets' => true];
    return [
        'version' => '1.0',
        'added_tokens' => [
            ['id' => 256, 'content' => '<|start|>'] + $flags,
            ['id' => 257, 'content' => '<|end|>'] + $flags,
        ],
        'pre_tokenizer' => $byteLevel,
        'decoder' => $byteLevel,
        'model' => ['type' => 'BPE', 'vocab' => $vocabulary, 'merges' => []],
    ];
}
