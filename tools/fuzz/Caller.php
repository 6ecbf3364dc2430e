<?php

namespace OpenCL\Fuzz;

/** Completes a recipe's arguments, sometimes spoils one, makes the call, and judges what comes back. */
final class Caller
{
    private const SPOILED_PERCENT = 15;
    private const READS = '/^cl_enqueue_read_|^cl_get_event_data|::read$|::toBytes$/';

    public int $count = 0;
    public int $callbacksRun = 0;
    /** @var array<string, int> */
    public array $attempts = [];
    /** @var array<string, int> */
    public array $successes = [];
    private int $seed = 0;
    private int $firstOfRound = 0;
    private string $warning = '';
    /** @var array<string, list<string>> */
    private array $parameters = [];
    /** @var list<mixed> what callbacks refer to: here, so that the round's end can break the cycles */
    private array $captured = [];
    /** @var array<int, resource> user events that are not set */
    private array $gates = [];

    /** @param resource $progress */
    public function __construct(private Pool $pool, private $progress, private bool $trace, private ?Refusals $refusals)
    {
        set_error_handler(function (int $level, string $message, string $file, int $line): void {
            $this->warning = $message;
            if ($level !== E_DEPRECATED && !preg_match('/^cl_|^unexpected NAN value/', $message)) {
                fail("$message in $file:$line");
            }
        });
    }

    public function startRound(int $seed): void
    {
        [$this->seed, $this->firstOfRound] = [$seed, $this->count];
        $this->note("the round's start");
    }

    public function endRound(): void
    {
        $this->captured = [];
        $this->openGates();
        $this->pool->clear();
        gc_collect_cycles();
        // Callbacks hold their events until a wait runs them.
        do {
            $before = $this->callbacksRun;
            \OpenCL\Context::default()->finish();
            usleep(100_000);
            \OpenCL\Context::default()->finish();
        } while ($this->callbacksRun > $before);
    }

    public function note(string $activity): void
    {
        rewind($this->progress);
        fwrite($this->progress, str_pad("$this->seed $activity", 100));
    }

    /** @param callable(): array<mixed> $recipe gives the arguments; a method's object comes first */
    public function attempt(string $name, callable $recipe): void
    {
        $this->note('call ' . ($this->count - $this->firstOfRound) . ", $name");
        $this->pool->turn();
        // Commands pile up behind a user event and every wait fails, so none stays unset for long.
        if ($this->gates && chance(4)) {
            $this->openGates();
        }
        try {
            $arguments = $this->complete($name, $recipe());
        } catch (\Throwable $error) {
            // A recipe asks about its handles, and one may be an object that has been closed.
            $this->judge($error);
            return;
        }
        if (chance(self::SPOILED_PERCENT) && $open = array_diff($this->parametersOf($name), NEVER_SPOILED)) {
            $victim = one_of(array_values($open));
            $arguments[$victim] = spoil($arguments[$victim] ?? null, $this->pool, $name, $victim);
        }
        if ($name !== 'cl_release' || !$this->pool->isLasting($arguments['handle'])) {
            $this->call($name, $arguments);
        }
    }

    /** @param array<string, mixed> $arguments */
    private function call(string $name, array $arguments): void
    {
        $this->count++;
        $this->attempts[$name] = ($this->attempts[$name] ?? 0) + 1;
        $this->warning = '';
        echo $this->trace ? $name . '(' . substr(show($arguments), 1, -1) . ')' : '';
        if (array_key_exists('event', $arguments) && str_starts_with($name, 'cl_enqueue')) {
            $arguments['event'] = &$event;
        }
        if ($this->refusals) {
            // It would swallow the warning that says why a call is refused.
            unset($arguments['errcode']);
        }
        [$refusal, $callbacksBefore] = ['', $this->callbacksRun];
        try {
            $callable = str_contains($name, '::') ? [$arguments['this'], explode('::', $name)[1]] : $name;
            $result = $callable(...array_diff_key($arguments, ['this' => 0]));
            echo $this->trace ? ' = ' . show($result) . " $this->warning\n" : '';
            if ($result !== false) {
                $this->successes[$name] = ($this->successes[$name] ?? 0) + 1;
                $this->keep($name, $arguments, $result);
                $this->refusals?->history->note($name, $arguments, $result);
            } elseif (str_starts_with($this->warning, "$name(): ")) {
                $refusal = $this->warning;
            }
        } catch (\Throwable $error) {
            echo $this->trace ? " threw {$error->getMessage()}\n" : '';
            $this->judge($error);
            if ($error instanceof \ValueError || $error instanceof \TypeError || $error instanceof \OpenCL\Exception) {
                $refusal = $error->getMessage();
            }
        }
        // Where a callback ran, the failure may be of a call that it made.
        if ($refusal !== '' && $this->callbacksRun === $callbacksBefore) {
            $this->refusals?->note($name, $arguments, $refusal);
        }
    }

    /** @param array<string, mixed> $arguments */
    private function keep(string $name, array $arguments, mixed $result): void
    {
        if (is_string($result) && preg_match(self::READS, $name) && ($stray = trim($result, OWN_BYTES)) !== '') {
            fail("$name gave bytes that nobody wrote: " . bin2hex(substr($stray, 0, 32)));
        }
        $this->pool->add([$result, $arguments['event'] ?? null]);
        match ($name) {
            'cl_create_user_event' => $this->gates[] = $result,
            'cl_build_program', 'cl_compile_program' => $this->pool->add($arguments['program']),
            'cl_enqueue_map_buffer' => $this->pool->mapped[$result] = $arguments['buffer'],
            'cl_enqueue_map_image' => $this->pool->mapped[$result] = $arguments['image'],
            'cl_enqueue_unmap_mem_object' => $this->pool->retire($arguments['mapped']),
            'cl_svm_free' => $this->pool->retire($arguments['svm_pointer']),
            'cl_enqueue_svm_free' => array_map($this->pool->retire(...), $arguments['svm_pointers']),
            'cl_release' => $this->pool->noteClosed($arguments['handle']),
            default => null,
        };
    }

    private function judge(\Throwable $error): void
    {
        if (str_contains($error->getMessage(), 'Internal error') || $error instanceof \ArithmeticError) {
            fail((string) $error);
        }
    }

    private function openGates(): void
    {
        while ($gate = array_pop($this->gates)) {
            try {
                cl_set_user_event_status($gate, chance(85) ? CL_COMPLETE : -mt_rand(1, 70));
            } catch (\Throwable $error) {
                $this->judge($error);
            }
        }
    }

    /** @return list<string> */
    private function parametersOf(string $name): array
    {
        return $this->parameters[$name] ??= array_column((str_contains($name, '::')
            ? new \ReflectionMethod(...explode('::', "OpenCL\\$name"))
            : new \ReflectionFunction($name))->getParameters(), 'name');
    }

    /**
     * Names the arguments, and adds those that many functions share.
     *
     * @param list<mixed> $given
     * @return array<string, mixed>
     */
    private function complete(string $name, array $given): array
    {
        $names = [...str_contains($name, '::') ? ['this'] : [], ...$this->parametersOf($name)];
        $arguments = array_combine(array_slice($names, 0, count($given)), $given);
        foreach (array_slice($names, count($given)) as $parameter) {
            $arguments += match (true) {
                $parameter === 'blocking' => ['blocking' => chance(50)],
                $parameter === 'wait_for' && chance(35) => ['wait_for' => some_events($this->pool)],
                $parameter === 'callback' && (str_ends_with($name, 'callback') || chance(40))
                    => ['callback' => $this->callback($given[0] ?? null)],
                default => [],
            };
            if (in_array($parameter, ['event', 'errcode'], true) && chance(50)) {
                $arguments[$parameter] = null;
            }
        }
        return $arguments;
    }

    /** One that does nothing, throws, waits, or closes a handle: its own or another. */
    private function callback(mixed $own): \Closure
    {
        $action = one_of(['is_null', 'is_null', 'throw', 'cl_finish', 'cl_release']);
        $subject = $action === 'cl_finish' ? $this->pool->takeOrNull('queue') : one_of([$own, $this->pool->stranger()]);
        $slot = mt_rand(0, 15);
        $this->captured[$slot] = $this->pool->isLasting($subject) || $subject === STDIN ? null : $subject;
        return function () use ($action, $slot): void {
            $this->callbacksRun++;
            if (isset($this->captured[$slot])) {
                $action === 'throw' ? throw new \LogicException('from a callback') : $action($this->captured[$slot]);
            }
        };
    }
}

/** A value, short enough for a trace. */
function show(mixed $value): string
{
    $entry = fn (int|string $key): string => (is_int($key) ? '' : "$key: ") . show($value[$key]);
    return match (true) {
        is_array($value) => '[' . implode(', ', array_map($entry, array_slice(array_keys($value), 0, 14))) . ']',
        is_string($value) && strlen($value) > 40 => 'string(' . strlen($value) . ')',
        is_string($value) => '"' . addcslashes($value, "\0..\37\177..\377") . '"',
        is_object($value) => strtok($value::class, "\0") . '#' . spl_object_id($value),
        is_scalar($value), $value === null => var_export($value, true),
        default => get_resource_type($value) . '#' . (int) $value,
    };
}
