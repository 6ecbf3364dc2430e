<?php

namespace OpenCL;

/** Discrete Fourier transforms of any length. `$norm` is `"backward"`, `"ortho"` or `"forward"`, as in NumPy. */
final class FFT
{
}
