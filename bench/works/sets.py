"""The families of work that filter, group, search or count. They are written as those of families.py are."""

from families import named
from work import ALL_SHAPES, ALL_TYPES, NUMBERS, Work

# PyTorch has no quantiles or histograms of halves, and adds up a group of them in their own type.
WIDE_FLOATS = ["Float32"] * 7 + ["Float64"]
WIDE_NUMBERS = WIDE_FLOATS + ["Int32", "Int64"]


def mask(w: Work, shape: list[int]) -> str:
    percent = 50 if w.shape_class == "tiny" else w.pick(1, 10, 50, 50, 90)
    return w.add_input(f"{w.source(shape, 'Int32', 'dense', (0, 100), '98')}.lt({percent}).eval()")


def masks(w: Work) -> str:
    w.choose(NUMBERS)
    (x, first), form = named(w.subject()), w.pick("pick", "pick", "rows", "fill", "fill", "place")
    if form == "rows" and w.shape[0] >= 1000:
        return first + f"{x}[{mask(w, w.shape[:1])}]"
    chosen = mask(w, w.shape) if form == "place" or w.pick(True, False) else f"{x}.gt(0)"
    if form in ("fill", "place"):
        return first + f"a = {x}.copy()\na[{chosen}] = {1 if form == 'fill' else f'{x}[{chosen}] * 2'}\na"
    return first + w.then(f"{x}[{chosen}]")


def nonzero(w: Work) -> str:
    w.choose(ALL_TYPES)
    x = mask(w, w.shape) if w.pick(True, False) else w.subject() + w.pick("", ".gt(0)" * (w.dtype != "Bool"))
    names = ", ".join("ijkl"[: w.ndim])
    return f"[{names}] = {x}.nonzero()\n{names}"


def by_group(w: Work, count: int) -> str:
    method = w.pick("sumBy", "sumBy", "meanBy", "meanBy", "minBy", "maxBy")
    shapes = ["1-D"] * 4 + ["short rows"] + ["tall"] * (count < 1000)
    w.choose(WIDE_FLOATS if method == "meanBy" else WIDE_NUMBERS, shapes)
    return f"{w.subject()}.{method}({w.indexes(w.shape[0], count, w.pick('Int64', 'Int64', 'Int32'))}, {count})"


def few_groups(w: Work) -> str:
    return by_group(w, 10)


def many_groups(w: Work) -> str:
    return by_group(w, 10**6)


def unique(w: Work) -> str:
    w.choose(NUMBERS + ["Int32", "Int64"] * 4, ALL_SHAPES + ["1-D"] * 6, smaller=2)
    x = w.array(between=(0, w.pick(100, 10**4, 10**6, 10**9))) if w.dtype in ("Int32", "Int64") else w.subject()
    forms = [f"values, counts = {x}.uniqueCounts()\nvalues, counts", f"values, at = {x}.uniqueInverse()\nvalues, at"]
    return w.pick(f"{x}.uniqueValues()", *forms)


def searchsorted(w: Work) -> str:
    w.choose(NUMBERS, ALL_SHAPES + ["1-D"] * 6, smaller=1)
    x, length = w.subject(), w.pick(10, 256, 10**4, 10**6, w.size)
    edges = w.add_input(f"{w.source([length], w.dtype, 'dense', None, '97')}.sort(0).eval()")
    return f"{edges}.searchsorted({x}, '{w.pick('left', 'right')}')"


def quantiles(w: Work) -> str:
    w.choose(WIDE_FLOATS, smaller=2)
    x, axis = w.subject(), w.axis_or_none()
    fractions = w.pick(0.9, 0.99, [0.25, 0.5, 0.75], [tenth / 10 for tenth in range(1, 10)])
    return w.pick(f"{x}.median({axis})", f"{x}.quantile({fractions}, {axis})")


def histogram(w: Work) -> str:
    w.choose(WIDE_NUMBERS, ALL_SHAPES + ["1-D"] * 6)
    # PyTorch may put a value that lies on an edge on its other side.
    w.tolerance = 5e-3
    between = w.pick(None, [-1.0, 2.0] if w.is_float else [0.0, 10.0**6])
    return f"counts, edges = {w.array()}.histogram({w.pick(10, 10, 50, 100, 256, 1000)}, {between})\ncounts"


SETS = [masks, nonzero, few_groups, many_groups, unique, searchsorted, quantiles, histogram]
