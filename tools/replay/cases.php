<?php

// Compiles the samples as one C program, and runs each in a process of its own.

namespace OpenCL\Fuzz;

// The C code ends a call that hangs. This is for a scene that does.
const SECONDS_FOR_A_CASE = 60;

/**
 * @param list<Sample> $samples
 * @return string the program, beside its source; it takes the number of a case
 */
function compile_cases(array $samples, string $folder): string
{
    $text = "#include \"replay.h\"\n";
    foreach ($samples as $number => $sample) {
        $body = implode("\n    ", $sample->statements);
        $text .= "\n// $sample->kind.\nstatic void case_$number(void)\n{\n    $body\n}\n";
    }
    $cases = implode(array_map(fn (int $number): string => "    case_$number,\n", array_keys($samples)));
    $text .= "\nstatic void (*const cases[])(void) = {\n$cases};\n\n"
        . "int main(int count, char **words) { return count == 2 ? run_case(cases[atoi(words[1])]) : 2; }\n";
    file_put_contents("$folder/cases.c", $text);

    [$headers, $source, $program] = array_map('escapeshellarg', [__DIR__, "$folder/cases.c", "$folder/cases"]);
    [$compiler, $flags, $linkFlags] = [getenv('CC') ?: 'cc', getenv('CFLAGS'), getenv('LDFLAGS')];
    // The loader by its full name, which needs no development package.
    $libraries = '-l:libOpenCL.so.1 -pthread';
    exec("$compiler -std=gnu11 $flags -I$headers $source -o $program $linkFlags $libraries 2>&1", $log, $status);
    return $status === 0
        ? "$folder/cases"
        : fail("$folder/cases.c does not compile:\n" . implode("\n", array_slice($log, 0, 30)));
}

/** @return list<array{string, string}> each case's verdict, and its detail */
function run_cases(string $program, int $count): array
{
    $atOnce = min(8, max(1, (int) shell_exec('nproc')));
    [$next, $running, $verdicts] = [0, [], []];
    while ($next < $count || $running) {
        for (; $next < $count && count($running) < $atOnce; $next++) {
            $streams = [['null'], $output = tmpfile(), ['null']];
            // In the cases' folder, where a driver's stray files go away with it.
            $process = proc_open([$program, (string) $next], $streams, $pipes, dirname($program), child_environment());
            $running[$next] = [$process, $output, time()];
        }
        usleep(5_000);
        foreach ($running as $number => [$process, $output, $start]) {
            $status = proc_get_status($process);
            if (!$status['running']) {
                rewind($output);
                $verdicts[$number] = verdict_of(stream_get_contents($output), $status);
                unset($running[$number]);
            } elseif (time() - $start > SECONDS_FOR_A_CASE) {
                proc_terminate($process, 9);
            }
        }
    }
    ksort($verdicts);
    return $verdicts;
}

/**
 * @param array<string, mixed> $status
 * @return array{string, string}
 */
function verdict_of(string $output, array $status): array
{
    $end = $status['signaled'] ? "signal {$status['termsig']}" : "exit status {$status['exitcode']}";
    return match (true) {
        (bool) preg_match('/^@verdict (.+?): (.*)$/m', $output, $match) => [$match[1], $match[2]],
        !str_contains($output, "\n@call\n") => ['not rebuilt', $end],
        default => [$end === 'signal 9' ? 'hangs' : 'crashes', $end],
    };
}
