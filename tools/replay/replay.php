<?php

// The second oracle: a call that the extension refuses and C runs correctly needs a reason in the documentation.

namespace OpenCL\Fuzz;

const RUNS_CORRECTLY = 'runs correctly';
const VERDICTS = ['C refuses too', 'crashes', 'hangs', 'corrupts', RUNS_CORRECTLY, 'not rebuilt'];
const REASONS_FILE = __DIR__ . '/../../docs/safety.md';
const REASONS_HEADING = '## Refused although C would run it';

/**
 * @param list<Sample> $samples
 * @param array<string, int> $skipped
 * @return int the exit status
 */
function replay(
    array $samples,
    array $skipped,
    bool $keep = false,
    bool $trace = false,
    string $reasonsFile = REASONS_FILE,
): int {
    $folder = sys_get_temp_dir() . '/opencl-replay-' . bin2hex(random_bytes(6));
    mkdir($folder, 0700);
    $verdicts = run_cases(compile_cases($samples, $folder), count($samples));
    $keep || exec('rm -r ' . escapeshellarg($folder));

    $kinds = [];
    foreach ($samples as $number => $sample) {
        [$verdict, $detail] = $verdicts[$number];
        $kinds[$sample->kind][$number] = $verdict;
        echo $trace ? "case_$number, $sample->kind = $verdict $detail\n" : '';
    }
    printf("\nReplayed %d samples of %d kinds of refusal in C:\n", count($samples), count($kinds));
    print_counts(array_merge(array_fill_keys(VERDICTS, 0), array_count_values(array_column($verdicts, 0))));
    echo "Refusals that C cannot express:\n";
    print_counts($skipped);

    [$phrases, $unexplained] = [excused_phrases($reasonsFile), []];
    foreach ($kinds as $kind => $outcomes) {
        if (!$correct = array_keys($outcomes, RUNS_CORRECTLY, true)) {
            continue;
        }
        $tally = array_count_values($outcomes);
        $tally = implode(', ', array_map(fn (string $name): string => "$tally[$name] $name", array_keys($tally)));
        echo "\n$kind\n    $tally\n    {$samples[$correct[0]]->call}\n    {$samples[$correct[0]]->message}\n";
        echo $keep ? "    case_$correct[0] in $folder/cases.c\n" : '';
        foreach ($correct as $number) {
            $excuses = fn (string $phrase): bool => str_contains($samples[$number]->message, $phrase);
            $unexplained += array_filter($phrases, $excuses) ? [] : [$kind => true];
        }
    }
    return conclude(array_keys($unexplained), count(array_keys(array_column($verdicts, 0), 'not rebuilt')), $samples);
}

/**
 * @param list<string> $unexplained
 * @param list<Sample> $samples
 */
function conclude(array $unexplained, int $notRebuilt, array $samples): int
{
    // Where C finds no device, nothing runs correctly, and that must not pass.
    if ($notRebuilt > count($samples) / 2) {
        echo "\nFAILED: C could not rebuild most scenes.\n";
        return 1;
    }
    if ($unexplained) {
        echo "\nFAILED: C runs these correctly, and \"", REASONS_HEADING, "\" in docs/safety.md gives no reason:\n";
        echo '    ', implode("\n    ", $unexplained), "\n";
        return 1;
    }
    echo "\nEach refusal that C runs correctly has its reason.\n";
    return 0;
}

/** @param array<string, int> $counts */
function print_counts(array $counts): void
{
    foreach ($counts as $name => $count) {
        printf("%7d %s\n", $count, $name);
    }
}

/** @return list<string> what is in backticks in the first column of the section's table */
function excused_phrases(string $file): array
{
    preg_match('/^' . REASONS_HEADING . '$(.*?)(?=^## |\z)/ms', file_get_contents($file), $section);
    preg_match_all('/^\|((?:\\\\\||[^|\n])*)\|/m', $section[1] ?? '', $cells);
    preg_match_all('/`([^`\n]+)`/', implode("\n", $cells[1]), $phrases);
    return str_replace('\|', '|', $phrases[1]);
}
