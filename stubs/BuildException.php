<?php

namespace OpenCL;

/** A program did not compile or link. */
class BuildException extends Exception
{
    /** The compiler's log. */
    public readonly string $log;
}
