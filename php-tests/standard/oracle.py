"""Makes up calls, has standard.inc run them, and judges the results by NumPy 2.

A family's checks take turns, and a case depends only on its check's name, its seed and the options.
"""

import argparse
import sys
import traceback
import warnings

from cases import elementwise, fft, groups, linalg, masks, products, reductions, scans, sets, shapes, statistics
from cases.case import CHECKS, Case, Wrong, send

FAMILIES = [elementwise, shapes, masks, reductions, groups, sets, statistics, scans, products, linalg, fft]


def is_right(name, seed, options):
    case = Case(name, seed, options)
    try:
        CHECKS[name](case)
        return True
    except Wrong as wrong:
        send(say=f"{seed} 1 {name}: {wrong}\n    {case}")
    except Exception:
        send(say=f"{seed} 1 {name}: {traceback.format_exc()}")
    return False


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("count", type=int, help="of cases in each family; 0 is one for each check")
    parser.add_argument("families", nargs="*", default=[family.__name__.split(".")[1] for family in FAMILIES])
    parser.add_argument("--sample", action="store_true", help="few types and layouts, so that kernels are shared")
    parser.add_argument("--expressions", choices=["all", "single", "none"], default="all", help="the types they run on")
    options = parser.parse_intermixed_args()
    warnings.simplefilter("ignore")
    wrong = 0
    for family in options.families:
        names = [name for name in CHECKS if f"{name}.".startswith(f"{family}.")]
        names = [name for name in names if options.expressions != "none" or "With." not in name]
        if not names:
            parser.error(f"{family} is none of {', '.join(CHECKS)}")
        seeds = range(options.seed, options.seed + (options.count or len(names)))
        right = sum(is_right(names[seed % len(names)], seed, options) for seed in seeds)
        send(say=f"{family}: {right} of {len(seeds)} right")
        wrong += len(seeds) - right
    return wrong > 0


sys.exit(main())
