"""Makes the weights that shrink.py left out, with NumPy alone: fill.py FOLDER

Each model's weights.json lists its large tensors, in the order in which they lie in weights.bin.
"""

import json
import sys
from pathlib import Path

import numpy as np

WEIGHTS = "weights.bin"


def fill(folder: Path) -> None:
    # Unlike NumPy's newer generators, this one gives the same values in every version.
    random = np.random.RandomState(0)
    with open(folder / WEIGHTS, "wb") as file:
        for tensor in json.loads((folder / "weights.json").read_text()):
            even = (random.random_sample(tensor["size"]) - 0.5) * np.sqrt(12)
            values = tensor["mean"] + tensor["deviation"] * even
            if np.dtype(tensor["dtype"]).kind in "iu":
                values = values.round().clip(np.iinfo(tensor["dtype"]).min, np.iinfo(tensor["dtype"]).max)
            values.astype(tensor["dtype"]).tofile(file)


if __name__ == "__main__":
    for listing in sorted(Path(sys.argv[1]).glob("*/weights.json")):
        fill(listing.parent)
