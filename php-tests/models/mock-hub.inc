<?php

// A hub for `php -S`. A file's name says how it is served, and its contents are its name a thousand times.

$path = $_SERVER['REQUEST_URI'];
file_put_contents(getenv('REQUESTS'), "$path\n", FILE_APPEND);
$name = basename($path);
$body = str_repeat($name, 1000);
$isCut = str_contains($name, 'cut') && !file_exists(getenv('REQUESTS') . '.mended');

if (str_starts_with($path, '/owner/model/resolve/main/moved')) {
    header("Location: /elsewhere/$name");
    header('Content-Length: 0');
} elseif ($name === 'absent') {
    http_response_code(404);
} elseif (str_contains($name, 'chunked')) {
    header('Transfer-Encoding: chunked');
    foreach ([...str_split($body, 3000), ...$isCut ? [] : ['']] as $chunk) {
        printf("%x\r\n%s\r\n", strlen($chunk), $chunk);
    }
} else {
    usleep($name === 'slow' ? 400_000 : 0);
    header('Content-Length: ' . strlen($body));
    echo $isCut ? substr($body, 0, 100) : $body;
}
