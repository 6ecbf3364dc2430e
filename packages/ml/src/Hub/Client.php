<?php

declare(strict_types=1);

namespace OpenCL\ML\Hub;

use OpenCL\ML\ModelException;

/**
 * What is asked of the hub about one model: its commit, its list of files, and a file.
 *
 * @internal
 */
final class Client
{
    private const MAX_PAGES = 100;
    private const MAX_PAGE_BYTES = 16 << 20;

    private function __construct(
        private readonly string $model,
        private readonly string $endpoint,
        private readonly Http $http,
        private readonly int $tries,
    ) {
    }

    /**
     * @param string|null $file the file that is wanted, for messages
     * @param bool $isPatient false for a caller who can do without an answer: one try, with a short timeout
     */
    public static function fromEnvironment(string $model, ?string $file = null, bool $isPatient = true): self
    {
        $missing = ($file === null ? "The model $model" : "$file of $model") . ' is not in the cache';
        if (in_array(strtoupper((string) getenv('HF_HUB_OFFLINE')), ['1', 'ON', 'YES', 'TRUE'], true)) {
            throw new ModelException("$missing, and HF_HUB_OFFLINE forbids downloads");
        }
        if (!function_exists('curl_init')) {
            throw new ModelException("$missing, and a download needs PHP's curl extension (apt install php-curl)");
        }
        $endpoint = rtrim(getenv('HF_ENDPOINT') ?: 'https://huggingface.co', '/');
        $token = trim((string) getenv('HF_TOKEN'));
        $timeout = max(0, (int) getenv('HF_HUB_DOWNLOAD_TIMEOUT')) ?: 30;
        $http = new Http($endpoint, $token, $isPatient ? $timeout : 2);
        return new self($model, $endpoint, $http, $isPatient ? Retry::TRIES : 1);
    }

    public function manifest(string $revision): Manifest
    {
        $api = "$this->endpoint/api/models/$this->model";
        [$info] = $this->getJson("$api/revision/" . rawurlencode($revision));
        $commit = $info['sha'] ?? null;
        if (!is_string($commit) || !preg_match('/^[0-9a-f]{40}$/D', $commit)) {
            throw new ModelException("The hub names no commit for the revision $revision of $this->model");
        }

        $files = [];
        $url = "$api/tree/$commit?recursive=true";
        for ($page = 1; $page <= self::MAX_PAGES; $page++) {
            [$entries, $url] = $this->getJson($url);
            $files += $this->filesIn($entries);
            if ($url === null) {
                return new Manifest($commit, $files ?: throw new ModelException("$this->model has no files"));
            }
        }
        throw new ModelException("The hub's list of the files of $this->model does not end");
    }

    /** Completes the file at $part, or throws. */
    public function download(string $commit, string $file, Checksum $expected, string $part): void
    {
        $encodedFile = implode('/', array_map(rawurlencode(...), explode('/', $file)));
        $url = "$this->endpoint/$this->model/resolve/$commit/$encodedFile";
        $bar = ProgressBar::onStandardError($file, $expected->size);
        try {
            $download = new Download($this->http, $url, $expected, new PartFile($part), $bar);
            $download->run(new Retry($url, $this->tries));
        } finally {
            $bar->end();
        }
    }

    /**
     * @param array<mixed> $entries one page of the hub's list
     * @return array<string, Checksum>
     */
    private function filesIn(array $entries): array
    {
        $files = [];
        foreach ($entries as $entry) {
            $path = $entry['path'] ?? null;
            if (!is_string($path)) {
                throw new ModelException("The hub's list of the files of $this->model is not understood");
            }
            // The folder .hub is the cache's own, and no path may lead out of the model's folder.
            if (($entry['type'] ?? null) !== 'file' || preg_match('~^\.hub(/|$)|(^|/)\.\.(/|$)~i', $path)) {
                continue;
            }
            $contents = $entry['lfs'] ?? $entry;
            $files[$path] = Checksum::tryFrom($contents['size'] ?? null, $contents['oid'] ?? null)
                ?? throw new ModelException(
                    "The hub gives no size and hash for $path of $this->model. If the model is gated, set HF_TOKEN",
                );
        }
        return $files;
    }

    /** @return array{array<mixed>, string|null} the answer, and the address of its next page */
    private function getJson(string $url): array
    {
        $retry = new Retry($url, $this->tries);
        while (true) {
            $body = '';
            $response = $this->http->get($url, 0, function (string $bytes) use (&$body): void {
                $body .= $bytes;
                if (strlen($body) > self::MAX_PAGE_BYTES) {
                    throw new ModelException("The hub's answer about $this->model is too long");
                }
            });
            if ($response->succeeded()) {
                return [Json::decode($body, "The hub's answer about $this->model"), $response->nextPage()];
            }
            $retry->waitOrThrow($response);
        }
    }
}
