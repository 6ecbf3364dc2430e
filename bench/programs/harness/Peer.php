<?php

declare(strict_types=1);

namespace Programs;

use OpenCL\NDArray;
use RuntimeException;

/** The PyTorch side, run_twins.py, and the temporary folder through which it gets each program's inputs and results. */
final class Peer
{
    private readonly string $folder;

    /** @var resource|null */
    private $compiler = null;

    /** @var resource|null */
    private $timer = null;

    /** @var array<int, resource> the timer's input and output */
    private array $pipes = [];

    public function __construct(private readonly string $device)
    {
        $this->folder = sys_get_temp_dir() . '/opencl-programs-' . bin2hex(random_bytes(6));
        verify(mkdir($this->folder, 0700), "cannot make $this->folder");
        register_shutdown_function(function (): void {
            $this->stopTimer();
            array_map(unlink(...), glob("$this->folder/*") ?: []);
            rmdir($this->folder);
        });
    }

    /** @param array<string, NDArray|int> $inputs */
    public function giveInputs(Program $program, array $inputs): void
    {
        $numbers = array_filter($inputs, is_int(...));
        $about = ['field' => $program->field, 'numbers' => (object) $numbers];
        file_put_contents("$this->folder/$program->name.json", json_encode($about));
        NDArray::saveAll("$this->folder/$program->name.inputs.safetensors", array_diff_key($inputs, $numbers));
    }

    /**
     * The inputs that the peer got. Drawing them again could round differently, once the work has moved to the device.
     *
     * @return array<string, NDArray|int>
     */
    public function inputsOf(Program $program): array
    {
        $about = json_decode(file_get_contents("$this->folder/$program->name.json"), true);
        return NDArray::loadAll("$this->folder/$program->name.inputs.safetensors") + $about['numbers'];
    }

    /** @param list<NDArray> $results */
    public function giveResults(Program $program, array $results): void
    {
        NDArray::saveAll("$this->folder/$program->name.results.safetensors", $results);
    }

    /**
     * Fills the cache of torch.compile in the background.
     *
     * @param list<string> $names
     */
    public function startCompiling(array $names, int $limit): void
    {
        $this->compiler = proc_open($this->command('compile-all', "$limit", ...$names), [], $pipes) ?: null;
    }

    public function finishCompiling(): void
    {
        if ($this->compiler !== null) {
            proc_close($this->compiler);
            $this->compiler = null;
        }
    }

    /**
     * The twin's times, and what is wrong with our results, if anything.
     *
     * @return array{array{eager: float, compiled: ?float, note: ?string}, ?string}
     */
    public function measure(Program $program): array
    {
        $this->timer ??= proc_open($this->command('time'), [['pipe', 'r'], ['pipe', 'w']], $this->pipes) ?: null;
        verify($this->timer !== null, 'Python does not start');
        @fwrite($this->pipes[0], "$program->name\n");
        $answer = json_decode((string) fgets($this->pipes[1]), true) ?? ['error' => 'Python has ended'];
        if (isset($answer['error'])) {
            // An error can leave CUDA unusable, so the next program gets a new process.
            $this->stopTimer();
            throw new RuntimeException("peer: $answer[error]");
        }
        return [$answer['times'], $answer['wrong']];
    }

    private function stopTimer(): void
    {
        if ($this->timer !== null) {
            array_map(fclose(...), $this->pipes);
            proc_close($this->timer);
            $this->timer = null;
        }
    }

    /** @return list<string> */
    private function command(string $task, string ...$arguments): array
    {
        $python = getenv('OPENCL_TEST_PYTHON') ?: 'python3';
        return [$python, '-B', dirname(__DIR__) . '/run_twins.py', $task, $this->folder, $this->device, ...$arguments];
    }
}
