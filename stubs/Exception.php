<?php

namespace OpenCL;

/** A driver's failure, or a result too large for memory. Its code is the `CL_*` error. */
class Exception extends \RuntimeException
{
}
