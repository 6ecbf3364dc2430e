import sqlite3
import sys

import numpy as np

rows = sqlite3.connect(sys.argv[1]).execute("SELECT customer, month, amount FROM orders")
orders = np.fromiter(rows, [("customer", "i8"), ("month", "i8"), ("amount", "f8")])
amount = orders["amount"]
monthly = np.bincount(orders["month"], amount)
ids, labels = np.unique(orders["customer"], return_inverse=True)
best = ids[np.bincount(labels, amount).argmax()]
large = amount[amount > np.quantile(amount, 0.99)]
print(f"{monthly.max():.2f} {len(ids)} {best} {large.mean():.2f}")
