import numpy as np

t = np.linspace(0, 1, 1_000_000)
signal = 3 * t + 2 + np.sin(t * 2000 * np.pi) + np.cos(t * t * 1e9) / 10
design = np.stack([t, np.ones(len(t))], 1)
line = np.linalg.lstsq(design, signal)[0]
rest = signal - design @ line
smooth = np.convolve(rest, np.ones(50) / 50, "same")
print(f"{line[0]:.3f} {np.abs(np.fft.rfft(rest)).argmax()} {smooth.std():.3f}")
