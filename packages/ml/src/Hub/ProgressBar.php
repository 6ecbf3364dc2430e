<?php

declare(strict_types=1);

namespace OpenCL\ML\Hub;

/**
 * One line on a terminal that shows how much of a file has come.
 *
 * @internal
 */
final class ProgressBar
{
    private const WIDTH = 20;

    private ?int $shownPercent = null;

    /** @param resource|null $terminal null to show nothing */
    private function __construct(private $terminal, private readonly string $label, private readonly int $total)
    {
    }

    /** Stays silent in a log, a pipe or a web server. */
    public static function onStandardError(string $label, int $total): self
    {
        $isTerminal = defined('STDERR') && is_resource(STDERR) && stream_isatty(STDERR);
        return new self($isTerminal ? STDERR : null, $label, $total);
    }

    public function show(int $bytes): void
    {
        $percent = intdiv(100 * $bytes, max(1, $this->total));
        if ($this->terminal === null || $percent === $this->shownPercent) {
            return;
        }
        $this->shownPercent = $percent;
        $bar = str_pad(str_repeat('=', intdiv(self::WIDTH * $percent, 100)), self::WIDTH);
        $size = $this->total < 1e6 ? sprintf('%.1f kB', $this->total / 1e3) : sprintf('%.1f MB', $this->total / 1e6);
        // The line must fit in 80 columns, or the carriage return would not go back to its start.
        fprintf($this->terminal, "\r%-36s [%s] %3d%% of %s", substr($this->label, -36), $bar, $percent, $size);
    }

    public function end(): void
    {
        if ($this->shownPercent !== null) {
            fwrite($this->terminal, "\n");
        }
    }
}
