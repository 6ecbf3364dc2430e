<?php

namespace OpenCL;

/** Linear algebra on the last two axes of an array. Further leading axes are a batch. */
final class Linalg
{
}
