<?php

namespace OpenCL;

/**
 * Returns a function that takes the arguments of `$f`, and gives the gradient of its result.
 *
 * `$f` returns an `NDArray` of one element, or a list that starts with one. An argument to differentiate is an
 * `NDArray` of floats, a number, or nested PHP arrays of them, and its gradient has the same form.
 *
 * @param list<int>|int $argnums The position of that argument. A list of positions gives a list of gradients.
 */
function grad(callable $f, array|int $argnums = 0): \Closure
{
}

/**
 * As `grad()`, but the function gives `[what $f returned, gradient]`.
 *
 * @param list<int>|int $argnums
 */
function value_and_grad(callable $f, array|int $argnums = 0): \Closure
{
}

/**
 * Calls `$f` with the `$primals`, and gives `[what it returned, a gradient for each primal]`. The gradient is that of
 * the sum of all outputs times their cotangents.
 *
 * @param list<mixed> $primals
 * @param array<mixed> $cotangents An array of the same shape for each that `$f` returns, by its key or in their order.
 * @return array{mixed, list<mixed>}
 */
function vjp(callable $f, array $primals, array $cotangents): array
{
}
