<?php

declare(strict_types=1);

namespace OpenCL\ML\Hub;

use Closure;
use CurlHandle;
use OpenCL\ML\ModelException;
use Throwable;

/**
 * GET requests with curl, which reads the proxy variables itself.
 *
 * @internal
 */
final class Http
{
    private const MAX_REDIRECTS = 10;

    /** The hub's scheme, host and port, with a closing slash. */
    private readonly string $origin;

    /** @param int $timeout the seconds to wait for a connection, or for more bytes */
    public function __construct(string $endpoint, private readonly string $token, private readonly int $timeout)
    {
        if (!preg_match('~^https?://[^/?#\s]+/~i', "$endpoint/", $origin)) {
            throw new ModelException('HF_ENDPOINT must be an address that starts with https:// or http://');
        }
        if (preg_match('/[^\x21-\x7e]/', $token)) {
            throw new ModelException('HF_TOKEN holds a character that no token has');
        }
        $this->origin = strtolower($origin[0]);
    }

    /**
     * Follows redirects here and not in curl, to decide at each step whether the token goes along.
     *
     * @param int $offset the first byte wanted
     * @param Closure(string, int): void $receive gets each piece of a successful answer's body, and the status
     */
    public function get(string $url, int $offset, Closure $receive): Response
    {
        for ($redirects = 0; $redirects <= self::MAX_REDIRECTS; $redirects++) {
            $curl = $this->prepare($url, $offset);
            $response = self::send($curl, $receive);
            $url = curl_getinfo($curl, CURLINFO_REDIRECT_URL);
            if (!$url) {
                return $response;
            }
        }
        return new Response(0, [], CURLE_TOO_MANY_REDIRECTS, 'too many redirects');
    }

    private function prepare(string $url, int $offset): CurlHandle
    {
        $headers = ['Accept-Encoding: identity'];
        if ($offset > 0) {
            $headers[] = "Range: bytes=$offset-";
        }
        if ($this->token !== '' && str_starts_with(strtolower($url), $this->origin)) {
            $headers[] = "Authorization: Bearer $this->token";
        }
        $allowsPlainHttp = str_starts_with($this->origin, 'http:');
        $curl = curl_init();
        curl_setopt_array($curl, [
            CURLOPT_URL => $url,
            CURLOPT_HTTPHEADER => $headers,
            CURLOPT_USERAGENT => 'php-opencl-ml',
            CURLOPT_PROTOCOLS => CURLPROTO_HTTPS | ($allowsPlainHttp ? CURLPROTO_HTTP : 0),
            CURLOPT_CONNECTTIMEOUT => $this->timeout,
            CURLOPT_LOW_SPEED_LIMIT => 1,
            CURLOPT_LOW_SPEED_TIME => $this->timeout,
        ]);
        return $curl;
    }

    private static function send(CurlHandle $curl, Closure $receive): Response
    {
        $headers = [];
        curl_setopt($curl, CURLOPT_HEADERFUNCTION, function (CurlHandle $curl, string $line) use (&$headers): int {
            $parts = explode(':', $line, 2);
            if (count($parts) === 2) {
                $headers[strtolower($parts[0])] = trim($parts[1]);
            }
            return strlen($line);
        });

        $thrown = null;
        $write = function (CurlHandle $curl, string $bytes) use ($receive, &$thrown): int {
            $status = curl_getinfo($curl, CURLINFO_RESPONSE_CODE);
            try {
                if ($status === 200 || $status === 206) {
                    $receive($bytes, $status);
                }
                return strlen($bytes);
            } catch (Throwable $error) {
                // An exception does not stop curl, but a wrong count does.
                $thrown = $error;
                return 0;
            }
        };
        curl_setopt($curl, CURLOPT_WRITEFUNCTION, $write);

        curl_exec($curl);
        if ($thrown !== null) {
            throw $thrown;
        }
        $status = curl_getinfo($curl, CURLINFO_RESPONSE_CODE);
        return new Response($status, $headers, curl_errno($curl), curl_error($curl));
    }
}
