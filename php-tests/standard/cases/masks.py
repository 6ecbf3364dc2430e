"""Picking and placing by masks and by lists of positions."""

import numpy as np

from .case import check, largest, wide


def rows(c):
    shape = c.shape(1) if c.rarely(0.5) else (c.length(), *c.pick((), (), (3,)))
    return c.array(shape, special=True)


def mask_of(c, a):
    return c.mask(tuple(n + c.rarely(0.03) * (n > 0) for n in a.shape[:c.between(1, a.ndim)]))


def positions_in(c, a):
    return c.indices(c.pick((1,), (5,), (2, 3), (9,), (c.length(),), (c.length(),)), len(a))


def values_for(c, a, shape):
    """One for all, one for each column, or one for each place."""
    shape = c.pick(None, a.shape[a.ndim - len(shape) + 1:] if len(shape) <= a.ndim else (), shape, shape, shape)
    return (True if a.dtype == bool else 3) if shape is None else c.array(shape, a.dtype)


def placed(a, index, values):
    a = a.copy()
    a[index] = values
    return a


@check()
def nonzero(c):
    a = c.array(c.long_shape()[0], special=True)
    c.same("nonzero", np.nonzero, np.where(c.mask(a.shape), a, np.zeros_like(a)))


@check("mask positions")
def pick(c, name):
    a = rows(c)
    c.same("{}[{}]", lambda a, index: a[index], a, mask_of(c, a) if name == "mask" else positions_in(c, a), zeros=True)


@check()
def with_mask(c):
    a = rows(c)
    mask = mask_of(c, a)
    c.same("with", placed, a, mask, values_for(c, a, (mask.sum() + c.rarely(), *a.shape[mask.ndim:])), zeros=True)


@check()
def with_positions(c):
    def in_order(a, positions, values):
        a, values = a.copy(), np.broadcast_to(values, positions.shape + a.shape[1:])
        for at in np.ndindex(positions.shape):
            a[int(positions[at])] = values[at]
        return a
    a = rows(c)
    positions = positions_in(c, a)
    c.same("with", in_order, a, positions, values_for(c, a, positions.shape + a.shape[1:]), zeros=True)


@check()
def add_at(c):
    def added(a, positions, values):
        a = a.copy()
        np.add.at(a, positions.astype("i8"), a.dtype.type(values) if np.isscalar(values) else values)
        return a
    a = rows(c)
    positions = positions_in(c, a)
    values = values_for(c, a, positions.shape + a.shape[1:])
    c.same("addAt", added, a, positions, values, ulps=8,
           scale=lambda: largest(added(np.abs(wide(a)), positions, np.abs(wide(values)))))
