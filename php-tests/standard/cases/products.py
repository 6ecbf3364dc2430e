"""Contractions and distances."""

import numpy as np

from .case import INEXACT, REAL, check, widened

SUBSCRIPTS = """ij,jk->ik ij,jk ij,kj->ki bij,bjk->bik ii->i ii iij->j ij->ji ji ij-> ij->j i,i i,j->ij ij,ij->i ij,j
    ij,jk,kl->il i,ij,j ...ij,...jk->...ik ...i,...i i...->... i...j,j->i... abc,cd,be->aed ,ij->ij iji,jk->ik
    bhqd,bhkd->bhqk aB,Bc Ba ij,kl->ik ij,ij,ij->j ij,jk->iz ij->ii ij,jk,->i""".split()


def operands(c, *shapes):
    dtype = c.dtype()
    return [c.array(shape, dtype if c.chance(0.85) else c.dtype(), small=True) for shape in shapes]


def sizes(arrays):
    return [np.abs(a.astype("c16")) for a in arrays]


@check("einsum.0 einsum.1 einsum.2")
def einsum(c, part):
    subscripts = c.pick(*SUBSCRIPTS[int(part[-1])::3])
    lengths = {letter: 0 if c.rarely(0.02) else c.pick(1, 2, 3, 5, 17) for letter in sorted(set(subscripts))}
    batch, terms = c.shape(0, 2), subscripts.split("->")[0].replace("...", ".").split(",")
    shapes = [sum((c.broadcastable(batch) if x == "." else (lengths[x],) for x in term), ()) for term in terms]
    arrays = operands(c, *shapes)
    # One array that is only rearranged keeps its type.
    kept = subscripts.split("->")[1] if "->" in subscripts else [x for x in terms[0] if terms[0].count(x) == 1]
    is_rearranged = len(arrays) == 1 and all(x == "." or x in kept for x in terms[0])
    factors = (lambda *given: given) if is_rearranged else widened
    c.same("NDArray::einsum", lambda text, arrays: np.asarray(np.einsum(text, *factors(*arrays))), subscripts, arrays,
           ulps=16, scale=lambda: np.einsum(subscripts, *sizes(arrays)))


def product(c, name, oracle, arrays, **options):
    c.same(name, lambda *given, **how: np.asarray(oracle(*widened(*given), **how)), *arrays, **options, ulps=16,
           scale=lambda: oracle(*sizes(arrays), **options))


@check()
def tensordot(c):
    shared, left, right = c.shape(0, 2), c.shape(0, 2)[:c.between(0, 2)], c.shape(0, 1)
    a, b = operands(c, left + shared, tuple(n + c.rarely(0.03) for n in shared) + right)
    axes = len(shared)
    if c.chance():
        axes = c.axis_list(a.ndim, axes)[:axes] if axes else (), c.axis_list(b.ndim, axes)[:axes] if axes else ()
        a, b = np.moveaxis(a, range(len(left), a.ndim), axes[0]), np.moveaxis(b, range(len(shared)), axes[1])
    product(c, c.pick("tensordot", "Linalg::tensordot"), np.tensordot, [a, b], axes=axes)


@check()
def vecdot(c):
    shape = c.shape(1)
    arrays = operands(c, shape, c.pick(shape, shape, c.broadcastable(shape) or shape))
    product(c, c.pick("vecdot", "Linalg::vecdot"), np.vecdot, arrays, axis=-c.between(1, arrays[1].ndim))


@check()
def matmul(c):
    batch, (m, k, n) = c.shape(0, 1), (c.pick(1, 3, 17, 70) for _ in range(3))
    a, b = c.array(c.pick((*batch, m, k), (k,)), "c"), c.array(c.pick((k, n), (k,)), small=True)
    product(c, c.pick("matmul", "Linalg::matmul"), np.matmul, [a, b])


@check()
def normalize(c):
    def wanted(a, axis):
        norm = np.linalg.vector_norm(a, axis=axis, keepdims=True)
        return a / np.where(norm == 0, 1, norm)
    a = c.array(c.shape(1), "iufc", small=True)
    c.same("normalize", wanted, a, axis=c.axis(a.ndim), ulps=8)


@check("cdist.euclidean cdist.cosine cdist.manhattan cdist.large")
def cdist(c, name):
    def wanted(a, b, metric):
        dtype = np.result_type(a, b)
        a, b = a.astype("f8")[..., :, None, :], b.astype("f8")[..., None, :, :]
        if metric == "cosine":
            found = 1 - np.vecdot(a, b) / np.sqrt(np.vecdot(a, a) * np.vecdot(b, b))
        else:
            found = np.linalg.vector_norm(a - b, axis=-1, ord=1 if metric == "manhattan" else 2)
        return found.astype(dtype if dtype.kind in INEXACT else "f8")
    is_large = name == "cdist.large"
    batch, m, n, depth = ((), 520, 515, 65) if is_large else (c.shape(0, 1), *c.shape(2, 2), c.pick(2, 3, 9, 64))
    a = c.array((*batch, m, depth), REAL, small=True)
    b = c.array((*c.pick(batch, ()), n, depth + c.rarely()), a.dtype, small=True)
    if a.dtype.kind == "f" and c.chance():
        # Far from the origin, the squares of the coordinates would swallow the distances.
        a, b = c.stored(a + 100), c.stored(b + 100)
    c.same("cdist", wanted, a, b, metric="euclidean" if is_large else name[6:], ulps=16, scale=1)
