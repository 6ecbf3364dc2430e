import numpy as np

table = np.array([[i * i % 37, i * 7919 % 1000 / 4] for i in range(1, 1001)])
totals = np.bincount(table[:, 0].astype(np.int64), table[:, 1])
groups = np.argsort(-totals, kind="stable")[:3]
print(*groups, int(totals[groups].sum()))
