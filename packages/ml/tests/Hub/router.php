<?php

// A hub for `php -S`, with the one model owner/model. MockHub starts it and writes its state.

declare(strict_types=1);

$folder = getenv('MOCK_HUB');
$state = unserialize(file_get_contents("$folder/state"));
$path = rawurldecode(parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH));
$range = $_SERVER['HTTP_RANGE'] ?? null;
$request = ['path' => $path, 'range' => $range, 'token' => $_SERVER['HTTP_AUTHORIZATION'] ?? null];
file_put_contents("$folder/requests", json_encode($request) . "\n", FILE_APPEND);

$fault = array_shift($state['faults']) ?? [];
file_put_contents("$folder/state", serialize($state));

$status = 200;
if (preg_match('~^/api/models/owner/model/revision/(.+)~', $path, $match) && isset($state['revisions'][$match[1]])) {
    $body = json_encode(['sha' => $state['revisions'][$match[1]]]);
} elseif (preg_match('~^/api/models/owner/model/tree/(\w+)$~', $path, $match)) {
    $entries = [['type' => 'directory', 'path' => 'folder', 'size' => 0, 'oid' => str_repeat('0', 40)]];
    foreach ($state['commits'][$match[1]] as $file => $contents) {
        $size = strlen($contents);
        $entry = ['type' => 'file', 'path' => $file, 'size' => $size, 'oid' => sha1("blob $size\0$contents")];
        if (str_ends_with($file, '.safetensors')) {
            $entry['oid'] = sha1('the pointer to a large file');
            $entry['lfs'] = ['size' => $size, 'oid' => hash('sha256', $contents)];
        }
        $entries[] = $entry;
    }
    $pages = array_chunk($entries, 10);
    $page = (int) ($_GET['cursor'] ?? 0);
    if (isset($pages[$page + 1])) {
        header(sprintf('Link: <http://%s%s?cursor=%d>; rel="next"', $_SERVER['HTTP_HOST'], $path, $page + 1));
    }
    $body = json_encode($pages[$page]);
} elseif (preg_match('~/owner/model/resolve/(\w+)/(.+)~', $path, $match)) {
    $body = $state['commits'][$match[1]][$match[2]];
    if ($range !== null && !isset($fault['ignoreRange'])) {
        $start = (int) substr($range, strlen('bytes='));
        header(sprintf('Content-Range: bytes %d-%d/%d', $start, strlen($body) - 1, strlen($body)));
        $status = 206;
        $body = substr($body, $start);
    }
} else {
    header('X-Error-Code: ' . (str_contains($path, '/owner/model/') ? 'RevisionNotFound' : 'RepoNotFound'));
    $status = 404;
    $body = 'Not found';
}

if (isset($fault['redirect'])) {
    header("Location: {$fault['redirect']}$path");
    $status = 307;
    $body = 'Moved';
}
foreach ($fault['headers'] ?? [] as $header) {
    header($header);
}
$body = $fault['body'] ?? $body;
usleep($fault['microseconds'] ?? 0);
http_response_code($fault['status'] ?? $status);
header('Content-Length: ' . strlen($body));
echo substr($body, 0, $fault['cutAfter'] ?? null);
