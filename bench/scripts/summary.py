import numpy as np

times = np.array([i * 7919 % 1000 / 8 for i in range(1, 501)])
print(f"{times.mean():.4f} {times.std():.4f} {np.median(times):.4f}")
