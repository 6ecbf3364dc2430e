--TEST--
examples/spectrogram.php draws the picture of a xylophone that NumPy computes
--EXTENSIONS--
gd
--FILE--
<?php
use OpenCL\NDArray;
require __DIR__ . '/../arrays/arrays.inc';
[$recording, $folder] = ['/usr/share/sounds/sound-icons/xylofon.wav', scratch_folder()];
$run = fn (string $path) => run_php([__DIR__ . '/../../examples/spectrogram.php', $path, "$folder/out.png"]);
$result = $run($recording);

NDArray::fromImage(imagecreatefrompng("$folder/out.png"), channels: 3)->save("$folder/ours.npy");
[$summary, $distance] = explode('|', numpy('import wave
file = wave.open(sys.argv[1]); rate = file.getframerate(); x = np.frombuffer(file.readframes(-1), "<i2")
frames = np.lib.stride_tricks.sliding_window_view(x, 512)[::len(x) // 1000 + 1]
power = abs(np.fft.rfft(frames * np.hanning(513)[:-1])) ** 2
level = 1 + np.log10((power / power.max()).clip(1e-30)) / 8
picture = ((3 * level.T[::-1, :, None] - [0, 1, 2]).clip(0, 1) * 255).round()
print(f"{len(x) / rate:.2f} s, strongest at {power.sum(0).argmax() * rate / 512:.0f} Hz")
print("|", abs(picture - np.load(sys.argv[2])).max())', $recording, "$folder/ours.npy"));
// Mesa may print a warning of its own first.
check('summary', [$result[0], substr($result[1], -strlen($summary))], [0, $summary]);
check('each pixel is within 1', in_array(trim($distance), ['0.0', '1.0'], true) ?: $distance, true);

$bytes = file_get_contents($recording);
file_put_contents("$folder/cut.wav", substr($bytes, 0, -1));
check('a recording that is cut short', str_ends_with($run("$folder/cut.wav")[1], $summary), true);
file_put_contents("$folder/wide.wav", substr_replace($bytes, pack('v', 24), 34, 2));
echo implode(' ', $run("$folder/wide.wav")), implode(' ', $run(__FILE__));
?>
--EXPECTF--
summary: ok
each pixel is within 1: ok
a recording that is cut short: ok
1 %s has samples of 24 bits. Save it with 16
1 %s is not a WAV file
