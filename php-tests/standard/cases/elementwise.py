"""Element-wise functions, complex numbers, and the functions of types."""

import math

import numpy as np

from .case import ALL, INEXACT, INTEGER, REAL, check, float_type, need, of_floats, snake, throws, wide

FRACTION = 1.5
NAMES = {"neg": "negative", "sub": "subtract", "mul": "multiply", "div": "divide", "eq": "equal", "ne": "not_equal",
         "lt": "less", "ge": "greater_equal"}


def numpy(name):
    return getattr(np, NAMES.get(name, snake(name)))


def other(c, a, kinds):
    if c.chance(0.2):
        return c.pick(2, 3, 2.5) if "f" in kinds else 2
    return c.array(c.broadcastable(a.shape), a.dtype if c.chance(0.7) else kinds, special=a.dtype.kind != "c")


@check("trunc signbit positive real imag conj")
def exact(c, name):
    c.same(name, numpy(name), c.array(dtype=ALL if name in "real imag" else "iufc", special=True), zeros=True)


@check("asinh acosh atanh reciprocal erf sigmoid")
def inexact(c, name):
    oracle = {
        "erf": lambda a: np.vectorize(math.erf, otypes="d")(a).astype(a.dtype),
        "sigmoid": lambda a: (1 / (1 + np.exp(-a.astype("f8")))).astype(a.dtype),
    }.get(name) or numpy(name)
    c.same(name, of_floats(oracle), c.array(dtype=REAL, special=True, small=True), ulps=16)


@check("copysign nextafter logaddexp")
def of_two_floats(c, name):
    a = c.array(dtype=c.dtype("f" if name == "nextafter" else REAL, bfloat=name != "nextafter"), special=True)
    b = other(c, a, "f")
    if name == "logaddexp":
        c.same(name, of_floats(np.logaddexp), a, b, ulps=8, scale=1)
    else:
        c.same(name, of_floats(numpy(name)), a, b, zeros=True)


@check("bitwiseLeftShift bitwiseRightShift")
def shifts(c, name):
    a = c.array(dtype="f" if c.rarely() else "biu")
    counts = c.rng.integers(-2 * (a.dtype.kind == "i"), 70, c.broadcastable(a.shape)).astype(a.dtype)
    c.same(c.pick(name, "({} << {})" if "Left" in name else "({} >> {})"), numpy(name), a, c.pick(counts, counts, 3))


@check()
def isclose(c):
    a = c.array(special=True, small=True)
    b = c.stored((a + c.rng.choice([0, 0, 1e-6, 0.03, 1], a.shape)).astype(a.dtype))
    options = c.some(rtol=0.13, atol=0.3, equal_nan=True)
    c.same("isclose", lambda a, b, **how: np.isclose(wide(a), wide(b), **how), a, b, **options)


@check()
def nan_to_num(c):
    a = c.array(dtype=c.dtype(bfloat=False), special=True)
    c.same("nanToNum", np.nan_to_num, a, **c.some(nan=1.5, posinf=99.0, neginf=-7.0))


@check()
def round_(c):
    def rounded(a, decimals):
        if a.dtype.kind in INTEGER:
            return np.array([round(int(value), decimals) for value in a.flat], a.dtype).reshape(a.shape)
        return np.round(a.astype("f4") if a.dtype == "f2" else a, decimals).astype(a.dtype)
    a = c.array(dtype="iufc", special=True, small=True)
    a = np.asarray(a * 5 if a.dtype.kind in INTEGER else a)
    c.same("round", rounded, a, decimals=c.pick(0, 1, 2, 3, -1, -2))


@check()
def complex_(c):
    def joined(re, im):
        return (wide(re) + 1j * wide(im)).astype(np.result_type(float_type(re, im), np.complex64))
    re = c.array(dtype=c.dtype(REAL, bfloat=False), small=True)
    c.same("NDArray::complex", joined, re, c.array(c.broadcastable(re.shape), REAL, small=True))


@check("exp log sqrt sin tanh acos abs sign")
def complex_function(c, name):
    """A sample has one function of each kin."""
    kin = {"exp": "expm1", "log": "log1p log2 log10", "sqrt": "square reciprocal", "sin": "cos sinh cosh",
           "tanh": "tan", "acos": "asin atan asinh acosh atanh", "abs": "neg", "sign": "isnan isinf isfinite"}
    name = c.pick(name, *kin[name].split())
    a = c.array(dtype="c")
    a = np.asarray(a * c.pick(1, 1, 1, 1e-4, 8, *([] if name in "expm1 sinh cosh" else [1e4, 1e18])))
    # NumPy's own log1p() loses the digits of small complex numbers.
    oracle = numpy(name) if name != "log1p" else lambda z: np.log1p(z.astype("G")).astype(z.dtype)
    c.same(name, oracle, a, ulps=16, scale=1e-3 * (name == "log1p"))


@check("add mul div pow eq")
def complex_arithmetic(c, name):
    name = c.pick(name, {"add": "sub", "eq": "ne"}.get(name, name))
    a = c.array(dtype="c")
    b = other(c, a, ALL) if name != "pow" else c.pick(2, -1, 0.5, 0, c.array(a.shape, a.dtype))
    if isinstance(b, np.ndarray):
        b = np.asarray(np.nan_to_num(b, posinf=1, neginf=-1))
        a, b = c.pick((a, b), (b, a))
    c.same(name, numpy(name), a, b, ulps=64 if name == "pow" else 4)


@check()
def complex_has_no_order(c):
    a = c.array((3,), "c")
    c.same(c.pick("lt", "ge", "minimum", "maximum", "mod", "floorDiv", "atan2", "bitwiseAnd"), throws, a, a)
    c.same(c.pick("min", "max", "argmin", "argmax", "floor", "median", "erf"), throws, a)


@check()
def complex_cast(c):
    a, dtype = c.array(dtype=c.dtype(bfloat=False), small=True), c.dtype("c")
    c.same("astype", np.astype, a, dtype)
    c.same("astype", np.astype, a.astype(dtype), c.dtype("bc"))
    c.same("where", np.where, c.mask(a.shape), a, c.array(c.broadcastable(a.shape), dtype))


@check()
def types(c):
    a, b = c.dtype(bfloat=False), c.dtype()
    c.same("canCast", np.can_cast, a, b)
    kinds = "bool", "signed integer", "unsigned integer", "integral", "real floating", "complex floating", "numeric", b
    c.same("isdtype", np.isdtype, a, c.pick(*kinds, (c.pick(*kinds), c.pick(*kinds)), "real"))
    given = [a, c.array((1,), b), *c.pick([], [1], [FRACTION], [True])]
    got, wanted = c.call("DType::resultType", given), np.result_type(*given)
    if given[-1] is FRACTION and np.result_type(*given[:2]).kind not in INEXACT:
        wanted = float_type(np.zeros(1, np.result_type(*given[:2])))
    need(got == c.type_name(wanted), f"{got}, not {wanted}")
    if a.kind != "b":
        name = "finfo" if a.kind in INEXACT else "iinfo"
        limits = getattr(np, name)(a)
        for key, value in c.call(name, a).items():
            wanted = getattr(limits, key)
            need(value == c.type_name(wanted) if key == "dtype" else float(value) == float(wanted), f"{key} is {value}")
