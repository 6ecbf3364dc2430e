<?php

declare(strict_types=1);

namespace OpenCL\ML\Hub;

/**
 * How a request ended.
 *
 * @internal
 */
final class Response
{
    /** curl's codes for a fault in HTTP/2, which have no constants in PHP. */
    private const HTTP2_ERRORS = [16, 92];

    /** @param array<string, string> $headers by their names in lower case */
    public function __construct(
        public readonly int $status,
        private readonly array $headers = [],
        private readonly int $curlCode = 0,
        private readonly string $curlMessage = '',
    ) {
    }

    public function succeeded(): bool
    {
        return $this->curlCode === 0 && ($this->status === 200 || $this->status === 206);
    }

    /** Whether the same request may work later. */
    public function isTemporary(): bool
    {
        if ($this->curlCode === 0) {
            return $this->status === 408 || $this->status === 429 || $this->status >= 500;
        }
        return in_array($this->curlCode, [
            CURLE_COULDNT_RESOLVE_HOST,
            CURLE_COULDNT_CONNECT,
            CURLE_SSL_CONNECT_ERROR,
            CURLE_OPERATION_TIMEDOUT,
            CURLE_GOT_NOTHING,
            CURLE_PARTIAL_FILE,
            CURLE_SEND_ERROR,
            CURLE_RECV_ERROR,
            ...self::HTTP2_ERRORS,
        ], true);
    }

    /** The seconds that the server asks to be left alone for, if it does. */
    public function requestedWait(): ?int
    {
        $retryAfter = $this->headers['retry-after'] ?? '';
        if (preg_match('/^\d+$/D', $retryAfter)) {
            return (int) $retryAfter;
        }
        $date = strtotime($retryAfter);
        if ($date !== false) {
            return max(0, $date - time());
        }
        // The hub's own form, such as `"api";r=0;t=55`: no requests are left for the next 55 seconds.
        $isLimited = preg_match('/;\s*r\s*=\s*0\s*;\s*t\s*=\s*(\d+)/', $this->headers['ratelimit'] ?? '', $limit);
        return $isLimited ? (int) $limit[1] : null;
    }

    public function nextPage(): ?string
    {
        return preg_match('/<([^>]+)>\s*;\s*rel="?next\b/', $this->headers['link'] ?? '', $link) ? $link[1] : null;
    }

    /** What went wrong, and what the user can do. */
    public function problem(): string
    {
        if ($this->curlCode !== 0) {
            return $this->curlMessage;
        }
        $code = $this->headers['x-error-code'] ?? '';
        return "HTTP $this->status" . match (true) {
            $code === 'GatedRepo' => '. The model is gated: accept its terms on the hub, and set HF_TOKEN',
            $code === 'RevisionNotFound' => '. The model has no such revision',
            $code === 'EntryNotFound' => '. The model has no such file',
            // To a stranger, the hub does not tell a private model from one that does not exist.
            in_array($this->status, [401, 403, 404], true) => ". Check the model's name, and HF_TOKEN if it is private",
            default => '',
        };
    }
}
