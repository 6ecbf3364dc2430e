"""One case: its random choices, its calls into PHP, and the comparison with NumPy."""

import base64
import json
import random
import re
import sys

import numpy as np

CHECKS = {}
TYPES = "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f4 f4 f8 f8 c8 c8 c16".split()
SAMPLE_TYPES = "? i4 f4 f4 f4 f4 c8".split()
ALL, REAL, INTEGER, INEXACT = "biufc", "biuf", "iu", "fc"
REFUSALS = (ValueError, TypeError, IndexError, OverflowError, ZeroDivisionError)


class Wrong(Exception):
    pass


class Refused(Wrong):
    pass


def check(*names):
    """Registers a check. One with several names is given the name too."""
    def register(function):
        family = function.__module__.split(".")[1]
        for name in " ".join(names).split():
            CHECKS[f"{family}.{name}"] = lambda case, name=name: function(case, name)
        if not names:
            CHECKS[f"{family}.{camel(function.__name__).rstrip('_')}"] = function
        return function
    return register


def camel(name):
    return re.sub("_(.)", lambda match: match[1].upper(), name)


def snake(name):
    return re.sub("[A-Z]", lambda match: "_" + match[0].lower(), name)


def need(condition, complaint):
    if not condition:
        raise Wrong(complaint)


def throws(*_, **__):
    """The oracle for what only NumPy allows."""
    raise TypeError("not supported")


def send(**message):
    print(json.dumps(message), flush=True)


def wide(value):
    """With all floats in double precision."""
    if isinstance(value, (list, tuple)):
        return type(value)(map(wide, value))
    if isinstance(value, np.dtype):
        return np.promote_types(value, "f8") if value.kind in INEXACT else value
    return value.astype(wide(value.dtype)) if isinstance(value, np.ndarray) else value


def float_type(*arrays):
    """That of an element-wise float: from 8- and 16-bit integers float32, and from others and bools float64."""
    dtypes = [a.dtype for a in arrays if isinstance(a, np.ndarray)]
    if any(dtype.kind in INEXACT for dtype in dtypes):
        return np.result_type(*dtypes)
    return np.dtype("f4" if max((dtype.itemsize for dtype in dtypes if dtype.kind != "b"), default=8) <= 2 else "f8")


def of_floats(function):
    return lambda *given: function(*(a.astype(float_type(*given)) if isinstance(a, np.ndarray) else a for a in given))


def widened(*arrays):
    """As the factors of sums of products, in which 8- and 16-bit integers do not wrap. The sums are short."""
    if np.result_type(*arrays).kind not in INTEGER or any(a.itemsize > 2 for a in arrays):
        return arrays
    return [a.astype("i4" if all(a.itemsize == 1 for a in arrays) else "i8") for a in arrays]


def largest(values):
    sizes = np.abs(np.asarray(values).astype("c16"))
    return sizes[np.isfinite(sizes)].max(initial=0)


def to_bfloat(values):
    bits = np.array(values, "f4").view("u4")
    return np.where(np.isnan(values), np.float32("nan"), ((bits + 0x7FFF + (bits >> 16 & 1)) & 0xFFFF0000).view("f4"))


class Case:
    """In a case of BFloat16, which NumPy lacks, float32 stands for it."""

    def __init__(self, name, seed, options):
        self.random = random.Random(f"{name} {seed}")
        self.rng = np.random.default_rng(self.random.getrandbits(64))
        self.is_sample, self.expressions = options.sample, options.expressions
        self.is_bfloat, self.has_types = False, False
        self.code, self.arrays, self.is_double = "", [], False

    def __str__(self):
        shown = (f"{a.dtype}{list(a.shape)}" + (f" {a.tolist()}" if 0 < a.size <= 8 else "") for a in self.arrays)
        return f"{self.code} of {', '.join(shown)}"

    def pick(self, *choices):
        return self.random.choice(choices)

    def chance(self, probability=0.5):
        return self.random.random() < probability

    def rarely(self, probability=0.05):
        """For bad and empty input, which would waste a sample's only case of a function."""
        return self.chance(probability) and not self.is_sample

    def between(self, least, most):
        return self.random.randint(least, most)

    def some(self, **options):
        return {name: value for name, value in options.items() if self.chance()}

    def dtype(self, kinds=ALL, bfloat=True):
        if bfloat and not self.has_types and "f" in kinds:
            self.is_bfloat = self.rarely(0.06)
        self.has_types = True
        if self.is_bfloat and "f" in kinds:
            return np.dtype("f4")
        few, many = ([t for t in map(np.dtype, names) if t.kind in kinds] for names in (SAMPLE_TYPES, TYPES))
        dtype = self.pick(*(few if self.is_sample and few else many))
        return dtype

    @staticmethod
    def single(dtype):
        return np.dtype({"float64": "f4", "complex128": "c8"}.get(dtype.name, dtype))

    def shape(self, least=0, most=4):
        count = self.between(max(least, min(2, most)), min(most, 3)) if self.is_sample else self.between(least, most)
        lengths = (2, 3, 4, 5, 7) if self.is_sample else (1, 1, 2, 3, 4, 5, 7, 17 if count > 2 else 70)
        return tuple(0 if self.rarely(0.03) else self.pick(*lengths) for _ in range(count))

    def length(self):
        """Around the tiles of the hand-written kernels."""
        short = () if self.is_sample else (0, 1, 2, 9, 100, 255, 256, 257, 1025, 4096)
        return self.pick(*short, 4097, 16385, 40000, 70001)

    def long_shape(self):
        """Often with one long axis, and that axis."""
        if not self.is_sample and self.chance(0.4):
            shape = self.shape(1)
            return shape, self.axis(len(shape))
        before, after = self.pick((), (), (3,)), self.pick((), (), (2,), (9,))
        return (*before, self.length(), *after), self.pick(len(before), -1 - len(after))

    def broadcastable(self, shape):
        return tuple(1 if self.chance(0.2) else n + self.rarely(0.02) for n in shape[self.pick(0, 0, 1, 2):])

    def axis(self, count):
        return self.pick(count + 1, -count - 2) if count == 0 or self.rarely(0.03) else self.between(-count, count - 1)

    def axis_list(self, count, length=None):
        axes = self.random.sample(range(count), self.between(self.is_sample, count) if length is None else length)
        return tuple(axis - count * self.chance() for axis in axes + axes[:self.rarely(0.03)])

    def axes(self, count):
        return self.pick(None, self.axis(count), self.axis_list(count), self.axis_list(count)) if count else None

    def array(self, shape=None, dtype=ALL, special=False, small=False):
        """Often with ties. `special` may add NaN, infinities and -0; `small` keeps integers from their limits."""
        dtype = self.dtype(dtype) if isinstance(dtype, str) else dtype
        shape = self.shape() if shape is None else shape
        if dtype.kind == "b":
            return self.mask(shape)
        if dtype.kind in INTEGER:
            limits, reach = np.iinfo(dtype), 9 if small else self.pick(3, 100, 2**64)
            return self.rng.integers(max(limits.min, -reach), min(limits.max, reach), shape, dtype, endpoint=True)
        values = self.rng.normal(0, 2, (*shape, 2))
        values = np.round(values * 2) / 2 if self.chance(0.3) else values
        values = np.array(values.view("c16")[..., 0] if dtype.kind == "c" else values[..., 0], dtype)
        if special and dtype.kind == "f" and self.chance(0.6):
            odd = self.pick([np.nan], [np.nan, np.inf, -np.inf, -0.0], [np.inf, -np.inf])
            places = self.rng.random(shape) < self.pick(0.2, 2 / (values.size + 1))
            values[places] = self.rng.choice(odd, np.count_nonzero(places))
        return self.stored(values)

    def stored(self, values):
        return to_bfloat(values) if self.is_bfloat and values.dtype == "f4" else np.asarray(values)

    def mask(self, shape):
        return np.asarray(self.rng.random(shape) < (0.4 if self.is_sample else self.pick(0, 0.01, 0.5, 0.5, 0.9, 1)))

    def indices(self, shape, length, negative=True):
        """Rarely with one out of range."""
        dtype = self.dtype(INTEGER)
        most = min(length, np.iinfo(dtype).max)
        values = self.rng.integers(-most if negative and dtype.kind == "i" else 0, max(most, 1), shape, dtype)
        if values.size and self.rarely():
            values.flat[self.between(0, values.size - 1)] = self.pick(most, -most - 1 if dtype.kind == "i" else most)
        return values

    def laid_out(self, array):
        """PHP for an array of these values: dense, a view, or not yet computed."""
        layout = "dense" if self.is_sample and self.chance(0.8) or not array.ndim else self.pick(
            "dense", "dense", "dense", "turned", "reversed", "strided", "offset", "lazy")
        name = f"$x[{len(self.arrays)}]"
        code = name + ("->astype(DType::BFloat16)->eval()" if self.is_bfloat and array.dtype == "f4" else "")
        if layout == "turned":
            array, code = array.T, f"{code}->transpose()"
        elif layout == "reversed":
            array, code = array[::-1], f"{code}['::-1']"
        elif layout == "strided":
            array, code = np.repeat(array, 2, -1), f"{code}['..., 1::2']"
        elif layout == "offset" and len(array):
            array, code = np.concatenate([array[-1:], array]), f"{code}['1:']"
        elif layout == "lazy":
            code = f"{name}->eq({name})->where({code}, {code})"
        self.arrays.append(array)
        return code

    def php(self, value):
        value = np.asarray(value) if isinstance(value, np.generic) else value
        if isinstance(value, (np.ndarray, np.dtype)):
            dtype = getattr(value, "dtype", value)
            self.is_double |= dtype != self.single(dtype)
            return self.laid_out(value) if isinstance(value, np.ndarray) else f"DType::{self.type_name(dtype)}"
        if isinstance(value, (list, tuple)):
            return f"[{', '.join(map(self.php, value))}]"
        return json.dumps(value).replace("Infinity", "INF").replace("NaN", "NAN")

    def type_name(self, dtype):
        return "BFloat16" if self.is_bfloat and dtype == "f4" else dtype.name.title().replace("Uint", "UInt")

    def decoded(self, result):
        if isinstance(result, dict) and "array" in result:
            data, name, shape = base64.b64decode(result["array"][0]), *result["array"][1:]
            need(not self.is_bfloat or name != "Float32", "Float32, not BFloat16")
            if name == "BFloat16":
                return (np.frombuffer(data, "u2").astype("u4") << 16).view("f4").reshape(shape)
            return np.frombuffer(data, name.lower()).reshape(shape)
        return list(map(self.decoded, result)) if isinstance(result, list) else result

    def call(self, name, *arguments, **options):
        """`name` is a method of the first argument, a static method, or PHP with a {} for each argument."""
        self.arrays, self.is_double = [], False
        given = [*map(self.php, arguments), *(f"{camel(key)}: {self.php(value)}" for key, value in options.items())]
        if "{" in name:
            self.code = name.format(*given)
        elif "::" in name:
            self.code = f"{name}({', '.join(given)})"
        else:
            self.code = f"{given[0]}->{name}({', '.join(given[1:])})"
        return self.again()

    def again(self):
        send(code=self.code, arrays=[[base64.b64encode(a.tobytes()).decode(), a.dtype.name, a.shape]
                                     for a in self.arrays])
        answer = json.loads(sys.stdin.readline() or sys.exit(f"PHP ended in {self}"))
        if "refused" in answer:
            raise Refused(f"threw {answer['refused']}")
        need("result" in answer, answer.get("failed"))
        return self.decoded(answer["result"])

    def same(self, name, oracle, *arguments, ulps=0, scale=0, zeros=False, **options):
        """The call gives what the oracle gives, or both refuse.

        With `ulps`, the oracle runs again in double precision, and a float may be off by so many roundings of its own
        size plus `scale`, which may be a function that is called then. `zeros` compares the signs of zeros too.
        """
        try:
            wanted = oracle(*arguments, **options)
        except REFUSALS as error:
            try:
                self.call(name, *arguments, **options)
            except Refused:
                return None
            raise Wrong(f"no failure, where NumPy says: {error}") from None
        exact = oracle(*wide(arguments), **{key: wide(value) for key, value in options.items()}) if ulps else wanted
        got = self.call(name, *arguments, **options)
        self.compare(got, wanted, exact, ulps, scale() if callable(scale) else scale, zeros)
        return got

    def epsilon(self, dtype):
        return 2.0**-7 if self.is_bfloat and dtype == "f4" else float(np.finfo(dtype).eps)

    def compare_form(self, got, wanted):
        dtype = wanted.dtype
        need(isinstance(got, np.ndarray), f"{got} is no array")
        need((got.dtype, got.shape) == (dtype, wanted.shape), f"{got.dtype}{got.shape}, not {dtype}{wanted.shape}")

    def compare(self, got, wanted, exact, ulps=0, scale=0, zeros=False):
        if isinstance(wanted, (list, tuple)):
            need(isinstance(got, list) and len(got) == len(wanted), f"not a list of {len(wanted)}")
            for parts in zip(got, wanted, exact):
                self.compare(*parts, ulps, scale, zeros)
            return
        if not isinstance(got, np.ndarray) and not isinstance(wanted, np.ndarray):
            return need(got == wanted, f"{got}, not {wanted}")
        self.compare_form(got, np.asarray(wanted))
        is_inexact = got.dtype.kind in INEXACT
        rounded = self.stored(np.asarray(exact if is_inexact else wanted).astype(got.dtype))
        agrees = (got == rounded) | (got != got) & (rounded != rounded)
        if is_inexact:
            # Floats of 16 bits are computed in 32, and a device may flush the smallest floats to zero.
            epsilon, limits = self.epsilon(got.dtype), np.finfo(got.dtype)
            relative = ulps * epsilon if epsilon < 1e-4 else min(ulps, 2) * epsilon + ulps * 2.0**-23
            floor = bool(ulps) * 2.0**-24 if got.dtype == "f2" else float(limits.tiny)
            allowed = relative * (np.abs(wide(rounded)) + scale) + floor
            agrees |= np.isfinite(rounded) & (np.abs(wide(got) - exact) <= allowed)
            agrees |= (got.dtype.kind == "c") & ~np.isfinite(rounded) & ~np.isfinite(got)
        if zeros and got.dtype.kind == "f":
            agrees &= (np.signbit(got) == np.signbit(rounded)) | np.isnan(got)
        if not agrees.all():
            at = np.argmin(agrees)
            raise Wrong(f"element {at} is {got.flat[at]!s}, not {rounded.flat[at]!s} ({np.sum(~agrees)} differ)")
