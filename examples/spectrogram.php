<?php

// Draws a recording's spectrogram, with time to the right and pitch upwards: spectrogram.php IN.wav OUT.png
// Try /usr/share/sounds/sound-icons/xylofon.wav, by Brailcom, o.p.s., from Debian's package sound-icons.

declare(strict_types=1);

use OpenCL\DType;
use OpenCL\FFT;
use OpenCL\NDArray;

require __DIR__ . '/lib/table.php';

const WINDOW = 512;
const MOST_COLUMNS = 1000;
const DECIBELS = 80;

/** @return array{NDArray, int} the mean of the channels, and the samples in a second */
function read_wav(string $path): array
{
    $file = is_file($path) ? file_get_contents($path) : stop("$path is not a file");
    for ($at = 12, $chunks = []; $at + 8 <= strlen($file); $at += 8 + $size + $size % 2) {
        ['name' => $name, 'size' => $size] = unpack('A4name/Vsize', $file, $at);
        $chunks[$name] = substr($file, $at + 8, $size);
    }
    $format = unpack('x2/vchannels/Vrate/x6/vbits', str_pad($chunks['fmt'] ?? '', 16, "\0"));
    ($format['channels'] > 0 && $format['rate'] > 0 && isset($chunks['data'])) || stop("$path is not a WAV file");
    $format['bits'] === 16 || stop("$path has samples of $format[bits] bits. Save it with 16");
    // A recording that was cut short may end within a sample.
    $length = intdiv(strlen($chunks['data']), 2 * $format['channels']);
    $bytes = substr($chunks['data'], 0, $length * 2 * $format['channels']);
    $samples = NDArray::fromBytes($bytes, DType::Int16, [$length, $format['channels']]);
    return [$samples->mean(1), $format['rate']];
}

extension_loaded('gd') || stop('This example needs the gd extension (php-gd on Debian and Ubuntu).');
[, $path, $out] = count($argv) === 3 ? $argv : stop('Usage: spectrogram.php IN.wav OUT.png');
[$sound, $rate] = read_wav($path);
count($sound) >= WINDOW || stop("$path needs " . WINDOW . ' samples or more');

// The frames overlap, and are a view of the sound.
$hop = intdiv(count($sound), MOST_COLUMNS) + 1;
$hann = NDArray::linspace(0, M_PI, WINDOW, endpoint: false)->sin() ** 2;
$power = FFT::rfft($sound->slidingWindow(WINDOW)["::$hop"] * $hann)->abs() ** 2;

// From black through red and yellow to white.
$level = 1 + 10 * ($power / $power->max())->log10() / DECIBELS;
$colours = (3 * $level->transpose()['::-1, :, None'] - [0, 1, 2])->clip(0, 1);
@imagepng(($colours * 255)->round()->astype(DType::UInt8)->toImage(), $out) || stop("Cannot write $out");
$strongest = $power->sum(0)->argmax()->item() * $rate / WINDOW;
printf("%.2f s, strongest at %.0f Hz\n", count($sound) / $rate, $strongest);
