<?php

namespace OpenCL;

/** What stands behind the closures of `grad()` and `value_and_grad()`. A script has no need to name it. */
final class Gradient
{
    /** The function that is differentiated. */
    public readonly \Closure $function;

    /** Calls the function, and takes its gradient. */
    public function __invoke(mixed ...$arguments): mixed
    {
    }
}
