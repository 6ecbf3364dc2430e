<?php

namespace OpenCL\Fuzz;

/** One refused call, and the C that makes it again. */
final class Sample
{
    /** @param list<string> $statements */
    public function __construct(
        public readonly string $kind,
        public readonly string $message,
        public readonly string $call,
        public readonly array $statements,
    ) {
    }
}

/** Keeps a few samples of each kind of refusal, and counts those that C cannot express. */
final class Refusals
{
    public readonly History $history;
    /** @var array<string, int> by the reason */
    public array $skipped = [];
    /** @var array<string, list<Sample>> by kind */
    private array $kept = [];

    public function __construct(private int $samplesOfAKind, private string $deviceName)
    {
        $this->history = new History();
    }

    /** @param array<string, mixed> $arguments */
    public function note(string $function, array $arguments, string $message): void
    {
        $message = preg_replace('/^(OpenCL\\\\)?' . preg_quote($function) . '\(\): /', '', explode("\n", $message)[0]);
        $kind = "$function: {$this->blanked($message)}";
        $known = $this->kept[$kind] ?? [];
        // Samples should differ in their quoted text, such as a build option.
        $isRepeat = str_contains($message, '"') && in_array($message, array_column($known, 'message'), true);
        if ($isRepeat || count($known) >= $this->samplesOfAKind) {
            return;
        }
        try {
            $statements = (new Translator($this->history, $function, $arguments, $message))->statements();
        } catch (Inexpressible $reason) {
            $this->skipped[$reason->getMessage()] = ($this->skipped[$reason->getMessage()] ?? 0) + 1;
            return;
        }
        if (!in_array($statements, array_column($known, 'statements'), true)) {
            $call = $function . '(' . substr(show($arguments), 1, -1) . ')';
            $this->kept[$kind][] = new Sample($kind, $message, $call, $statements);
        }
    }

    /** @return list<Sample> */
    public function samples(): array
    {
        ksort($this->kept);
        return array_merge(...array_values($this->kept));
    }

    private function blanked(string $message): string
    {
        $blanks = [
            '/".*"/' => '"…"',
            // A compiler's log names a temporary file.
            '~(?<= )/\S+~' => 'FILE',
            // A status is followed by its name.
            '/(?<![\w#])-?(0x[\da-f]+|\d+(\.\d+)?(e-?\d+)?)\b( \[[A-Z_]+\])?/' => 'N',
            '/\[N(, N)*\]/' => '[N]',
            '/CL_COMMAND_\w+/' => 'an event',
        ];
        return preg_replace(array_keys($blanks), $blanks, str_replace($this->deviceName, 'DEVICE', $message));
    }
}
