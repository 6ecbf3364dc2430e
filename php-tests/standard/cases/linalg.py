"""Linear algebra. A factorization may leave 10 times the residual that LAPACK leaves, counted in roundings.

NumPy runs LAPACK in double precision only, so its roundings are those of a double.
"""

import numpy as np

from .case import ALL, INEXACT, check, largest, need, snake, throws, wide, widened

SIZES = 1, 2, 3, 4, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 100, 127, 128, 129, 150


def adjoint(a):
    return a.conj().swapaxes(-1, -2)


def norm(a):
    return np.sqrt(np.sum(np.abs(a) ** 2, (-2, -1)))


def share(error, *sizes):
    return np.max(norm(error) / np.maximum(np.prod([norm(a) for a in sizes], 0), 1e-300), initial=0)


def skew(q):
    """How far the columns are from orthonormal."""
    return share(adjoint(q) @ q - np.eye(q.shape[-1]), q)


def dimensions(c, name):
    """The batch, and the side of a square."""
    if name.endswith("batch"):
        return c.pick((3,), (2, 3), (300,), *[(0,)] * c.rarely()), c.pick(*SIZES[1:11])
    return c.pick((), (), (2,)), 0 if c.rarely(0.02) else c.pick(*SIZES[-3 if c.is_sample else 0:])


def rectangle(c, name):
    if name.endswith("tall"):
        return c.pick((5000, 20), (5000, 20), *[] if c.is_sample else [(20, 5000), (3001, 1), (1000, 70), (40000, 3)])
    batch, n = dimensions(c, name)
    other = c.pick(n, c.pick(*SIZES[:11] if name.endswith("batch") else SIZES))
    return (*batch, *c.pick((n, other), (other, n)))


def element_type(c):
    return c.dtype("iu" if c.rarely() else INEXACT, bfloat=False)


def matrix(c, shape, *kinds, is_positive=False):
    """Plain, or one of the kinds. "deficient" is of exactly a lower rank, and the squares of "scaled" may overflow."""
    kinds += (*["permuted"] * (not is_positive), *["holes"] * ("deficient" in kinds))
    dtype, kind, (*batch, m, n) = element_type(c), c.pick("plain", *kinds), shape
    dtype = np.dtype("f4") if dtype == "f2" else dtype

    def noise(*shape):
        values = c.rng.normal(size=(*batch, *shape))
        return values + 1j * c.rng.normal(size=values.shape) if dtype.kind == "c" else values
    if dtype.kind not in INEXACT:
        a = c.rng.integers(0, 4, shape) * (1 - is_positive) + np.eye(m, n) * 100
        return a.astype(dtype)
    if kind == "deficient":
        a = np.round(2 * noise(m, min(m, n) // 2)) @ np.round(2 * noise(min(m, n) // 2, n))
    elif kind == "ill" or is_positive:
        u, v = (np.linalg.qr(noise(side, min(m, n))).Q for side in (m, n))
        least = np.finfo(dtype).eps ** 0.65 if kind == "ill" else 0.1
        a = u * np.geomspace(1, least, min(m, n)) @ adjoint(u if is_positive else v)
    elif kind == "graded":
        a = noise(m, n) * np.geomspace(1, 1e-12, m)[c.rng.permutation(m), None]
        a = a if m != n or c.chance() else a.swapaxes(-1, -2)
    elif kind == "permuted":
        a = np.broadcast_to(np.eye(m, n)[c.rng.permutation(m)] * c.pick(1, -1), shape)
    elif kind == "holes":
        a = noise(m, n) * c.mask(c.pick((n,), (m, 1), (m, n)))
    else:
        a = noise(m, n)
    a = (a + adjoint(a)) / 2 if is_positive else a
    return (a * (2.0 ** c.pick(-70, 70) if kind == "scaled" else 1)).astype(dtype)


def factor(c, name, errors, *arrays, oracle=None, **options):
    """`errors` takes the arrays and then the results, and gives the relative errors by name."""
    def listed(results):
        return list(results) if isinstance(results, (list, tuple)) else [results]

    def measured(results):
        return errors(*(a.astype(np.promote_types(a.dtype, "g" if c.is_double else "d")) for a in (*arrays, *results)))
    oracle = oracle or getattr(np.linalg, name)
    got, wanted = listed(c.call(f"Linalg::{name}", *arrays, **options)), listed(oracle(*arrays, **options))
    need(len(got) == len(wanted), f"{len(got)} results")
    for pair in zip(got, wanted):
        c.compare_form(*pair)
    if arrays[0].size:
        lapack = measured(listed(oracle(*wide(arrays), **options)))
        for label, error in measured(got).items():
            ours, theirs = error / c.epsilon(got[0].dtype), lapack[label] / 2.0**-52
            need(ours <= 10 * max(theirs, 0.5), f"{label}: {ours:.3g} roundings, and LAPACK's {theirs:.3g}")


def right_side(c, a):
    shape = c.pick((a.shape[-2],), *((*a.shape[:-1], k) for k in (1, 3, 40)), (a.shape[-2], 2))
    return c.array(shape, a.dtype if c.chance(0.9) or c.is_sample else c.single(a.dtype), small=True)


@check("solve.one solve.batch")
def solve(c, name):
    def errors(a, b, x):
        b, x = (b[:, None], x[..., None]) if b.ndim == 1 else (b, x)
        return {"residual": share(a @ x - b, a, x)}
    batch, n = dimensions(c, name)
    a = matrix(c, (*batch, n, n), "ill", "scaled", "graded")
    factor(c, "solve", errors, a, right_side(c, a))


@check("inv.one inv.batch")
def inv(c, name):
    batch, n = dimensions(c, name)
    factor(c, "inv", lambda a, x: {"residual": share(a @ x - np.eye(n), a, x)}, matrix(c, (*batch, n, n), "ill"))


@check("cholesky.one cholesky.batch")
def cholesky(c, name):
    def errors(a, result):
        lower = adjoint(result) if options else result
        need(not np.triu(lower, 1).any() and (lower.diagonal(0, -2, -1).real > 0).all(), "not a positive triangle")
        return {"residual": share(lower @ adjoint(lower) - a, a)}
    (batch, n), options = dimensions(c, name), c.some(upper=True)
    factor(c, "cholesky", errors, matrix(c, (*batch, n, n), "ill", "scaled", is_positive=True), **options)


@check("singular indefinite")
def refused(c, name):
    batch, n = dimensions(c, c.pick("one", "batch"))
    a, at = matrix(c, (*(k or 1 for k in batch), n or 1, n or 1), is_positive=True), c.between(0, max(n - 1, 0))
    last = a[(-1,) * len(batch)]
    if name == "indefinite":
        last[at, at] = 0
        c.same("Linalg::cholesky", throws, a)
    else:
        c.pick(last, last.T)[at] = 0
        name, *rest = c.pick(["inv"], ["solve", right_side(c, a)], ["matrixPower", -1])
        c.same(f"Linalg::{name}", throws, a, *rest)


@check("qr.one qr.batch qr.tall")
def qr(c, name):
    def errors(a, q, r):
        need(not np.tril(r, -1).any(), "R is no triangle")
        return {"residual": share(q @ r - a, a), "Q": skew(q)}
    a = matrix(c, rectangle(c, name), "ill", "deficient", "scaled", "graded")
    factor(c, "qr", errors, a, **c.some(mode="complete" if max(a.shape) < 999 else "reduced"))


@check("svd.one svd.batch svd.tall")
def svd(c, name):
    def errors(a, u, s, vh):
        need((s >= 0).all() and (np.diff(s) <= 0).all(), "the values do not fall")
        k = s.shape[-1]
        return {"residual": share(u[..., :k] * s[..., None, :] @ vh[..., :k, :] - a, a),
                "U": skew(u), "V": skew(adjoint(vh))}
    a = matrix(c, rectangle(c, name), "ill", "deficient", "scaled", "graded")
    factor(c, "svd", errors, a, **{"full_matrices": False} if max(a.shape) > 999 or c.chance() else {})


def hermitian(c, name):
    batch, n = dimensions(c, name)
    a = matrix(c, (*batch, n, n), "ill", "deficient", "scaled")
    return a + adjoint(a) if a.dtype.kind in INEXACT else a | adjoint(a)


@check("eigh.one eigh.batch")
def eigh(c, name):
    def errors(a, values, vectors):
        need((np.diff(values) >= 0).all(), "the values do not rise")
        return {"residual": share(a @ vectors - vectors * values[..., None, :], a), "vectors": skew(vectors)}
    factor(c, "eigh", errors, hermitian(c, name))


@check("svdvals eigvalsh")
def values(c, name):
    size = c.pick("one", "batch", "tall")
    a = hermitian(c, size) if name == "eigvalsh" else matrix(c, rectangle(c, size), "ill", "deficient", "scaled")
    oracle = getattr(np.linalg, name)
    c.same(f"Linalg::{name}", oracle, a, ulps=32, scale=lambda: largest(oracle(wide(a))))


@check("eig eigvals")
def eig(c, name):
    def oracle(a):
        dtype = np.result_type(a.dtype if a.dtype.kind in INEXACT else "f8", "c8")
        results = [part.astype(dtype) for part in np.linalg.eig(a)]
        return results if name == "eig" else results[0]

    def errors(a, values, vectors=None):
        if vectors is not None:
            return {"residual": share(a @ vectors - vectors * values[..., None, :], a),
                    "lengths": np.abs(np.linalg.norm(vectors, axis=-2) - 1).max()}
        shifted = (a[..., None, :, :] - values[..., :8, None, None] * np.eye(n)).astype("c16")
        return {"residual": share(np.linalg.svdvals(shifted)[..., -1:], a),
                "trace": share((values.sum(-1) - np.linalg.trace(a))[..., None, None], a) / n**0.5}
    batch, n = dimensions(c, c.pick("one", "batch"))
    factor(c, name, errors, matrix(c, (*batch, n, n), "ill", "deficient", "scaled"), oracle=oracle)


def cutoff(a):
    return max(a.shape[-2:]) * float(np.finfo(a.dtype if a.dtype.kind in INEXACT else "f4").eps)


def condition(a):
    """Of the part above the cutoff. None if a singular value is so near it that either rank is right."""
    s = np.linalg.svdvals(wide(a))
    s = s / np.maximum(s[..., :1], 1e-300) / cutoff(a) if a.size else s
    return None if ((s > 0.2) & (s < 5)).any() else 1 / np.min(s[s > 1] * cutoff(a), initial=1)


def of_clear_rank(c, shape, *kinds):
    """A matrix and its condition number."""
    while (kappa := condition(a := matrix(c, shape, *kinds))) is None:
        pass
    return a, kappa


@check("lstsq.one lstsq.batch lstsq.tall pinv")
def least_squares(c, name):
    """The error may grow with the condition number, and with its square where a residual is left."""
    shape = rectangle(c, c.pick("one", "batch", "tall") if name == "pinv" else name)
    a, kappa = of_clear_rank(c, shape, "ill", "deficient", "scaled")
    inverse = np.linalg.pinv(wide(a), rtol=cutoff(a))
    if name == "pinv":
        c.same("Linalg::pinv", lambda x: inverse.astype(np.linalg.pinv(x[..., :1, :1]).dtype), a,
               ulps=10, scale=kappa * largest(norm(inverse)))
        return
    b = right_side(c, a)
    if a.dtype.kind in INEXACT and b.ndim == a.ndim and c.chance():
        b = a @ c.array((*a.shape[:-2], a.shape[-1], b.shape[-1]), a.dtype)
    columns = wide(b[:, None] if b.ndim == 1 else b)
    x = inverse @ columns
    scale = kappa * (largest(norm(x)) + largest(norm(inverse)) * largest(norm(wide(a) @ x - columns)))
    x = x[..., 0] if b.ndim == 1 else x
    c.same("Linalg::lstsq", lambda a, b: x.astype(np.result_type(a, b) if a.dtype.kind in INEXACT else "f8"), a, b,
           ulps=10, scale=scale)


@check()
def matrix_rank(c):
    a, _ = of_clear_rank(c, tuple(n or 1 for n in rectangle(c, c.pick("one", "batch", "tall"))), *["deficient"] * 2)
    c.same("Linalg::matrixRank", lambda a, **how: np.asarray(np.linalg.matrix_rank(a, **how)), a, **c.some(rtol=0.3))


@check("det slogdet")
def determinant(c, name):
    batch, n = dimensions(c, c.pick("one", "batch"))
    a = matrix(c, (*batch, n, n))
    if a.dtype.kind in INEXACT:
        a = a * float(n / 3 or 1) ** -0.5
    kappa = largest(np.linalg.cond(wide(a))) if a.size else 1
    # NumPy adds up logarithms, and so errs by their size.
    ulps = 4 * (n + kappa) + n**0.5 * largest(np.linalg.slogdet(a).logabsdet)
    if n and c.rarely(0.1):
        a[..., c.between(0, n - 1)] = 0
    c.same(f"Linalg::{name}", getattr(np.linalg, name), a, ulps=ulps, scale=name == "slogdet")


@check()
def matrix_power(c):
    n, power = c.pick(1, 3, 17), c.pick(0, 1, 2, 5, 8, -1, -3)
    a = matrix(c, (*c.shape(0, 1), n, n), is_positive=power < 0)
    is_short = a.dtype.kind in "iu" and a.itemsize <= 2
    c.same("Linalg::matrixPower", lambda a, n: np.linalg.matrix_power(a.astype("i8") if is_short else a, n), a, power,
           ulps=64,
           scale=lambda: largest(np.linalg.matrix_power(wide(a), power)))


@check("vectorNorm matrixNorm")
def norms(c, name):
    def wanted(a, **options):
        dtype = a.real.dtype if a.dtype.kind in INEXACT else "f8"
        return np.asarray(getattr(np.linalg, snake(name))(wide(a), **options)).astype(dtype)
    a = c.array(c.shape(1 if name == "vectorNorm" else 2), small=True)
    if name == "vectorNorm":
        options = c.some(ord=c.pick(0, 1, 2, 3, 0.5, -1, -2, np.inf, -np.inf), axis=c.axes(a.ndim))
    else:
        options = {"ord": c.pick("fro", "nuc", 1, 2, -1, -2, np.inf, -np.inf, *[3] * c.rarely())}
    scale = largest(a) * (name == "matrixNorm")
    c.same(f"Linalg::{name}", wanted, a, **options, **c.some(keepdims=True), ulps=32, scale=scale)


@check("diagonal trace")
def diagonal(c, name):
    a = c.array(c.shape(2), small=True)
    options = c.some(offset=c.between(-5, 5)) | (c.some(dtype=c.dtype("c")) if name == "trace" else {})
    c.same(f"Linalg::{name}", getattr(np.linalg, name), a, **options, ulps=8 * (name == "trace"), scale=30)


@check()
def cross(c):
    shape, kinds = c.shape(0, 2), "iufc"
    axis = c.between(0, len(shape))
    a, b = (c.array((*shape[:axis], 3 + c.rarely(), *shape[axis:]), kinds, small=True) for _ in "ab")
    c.same("Linalg::cross", lambda a, b, axis: np.linalg.cross(*widened(a, b), axis=axis), a, b,
           axis=axis - a.ndim, ulps=4, scale=100)


@check()
def outer(c):
    a, b = (c.array(c.shape(1, 1 + c.rarely()), ALL, small=True) for _ in "ab")
    c.same("Linalg::outer", lambda a, b: np.linalg.outer(*widened(a, b)), a, b, ulps=4)
    c.same("Linalg::matrixTranspose", np.matrix_transpose, c.array())
