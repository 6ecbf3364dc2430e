// Random numbers from an element's number and a seed. Past the bits they take only additions, multiplications and
// fma(): every device rounds those alike, and none promises the same for log or sin, or for a float's division.

//: splitmix
// SplitMix64, of Steele, Lea and Flood (2014), with Stafford's mixer number 13.
INLINE $T @@($T counter, $T seed) {
    $T bits = seed + counter * 0x9E3779B97F4A7C15ul;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ul;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBul;
    return bits ^ bits >> 31;
}

//: fraction float
// A multiple of 2^-24 in [0, 1), after `steps` more of them.
INLINE $T @@(ulong$W bits, int steps) { return convert_$T(convert_int$W(bits >> 40) + steps) * 0x1p-24f; }

//: fraction
INLINE $T @@(ulong$W bits, long steps) { return convert_$T(as_long$W(bits >> 11) + steps) * 0x1p-53; }

//: uniform
// Rounding may reach the upper end, which is left out.
INLINE $T @@(ulong$W bits, $T low, $T high) {
    $T share = @fraction(bits, 0), value = low * (1 - share) + high * share;
    return (value < high) & (value > low) ? value : low;
}

//: integers
// The top of a 128-bit fraction times the span, which is as good as unbiased. A span of 2^64 wraps to 0.
INLINE long$W @@(ulong$W bits, ulong$W more, long$W low, long$W high) {
    ulong$W span = as_ulong$W(high) - as_ulong$W(low) + 1, middle = bits * span;
    ulong$W drawn = @high_product:ulong(bits, span) + (middle + @high_product:ulong(more, span) < middle ? (ulong$W)1 : (ulong$W)0);
    return as_long$W(as_ulong$W(low) + (span != 0 ? drawn : bits));
}

//: high_product slow
INLINE ulong$W @@(ulong$W a, ulong$W b) {
    ulong$W middle = (a >> 32) * (b & UINT_MAX) + ((a & UINT_MAX) * (b & UINT_MAX) >> 32);
    return (a >> 32) * (b >> 32) + (middle >> 32) + (((a & UINT_MAX) * (b >> 32) + (middle & UINT_MAX)) >> 32);
}

//: high_product
INLINE $T @@($T a, $T b) { return mul_hi(a, b); }

//: split
// frexp() of a positive normal double.
INLINE $T @@($T a, $I *exponent) {
    const int digits = 52;
    *exponent = (as_$I(a) >> digits) - (as_$I(($T)0.5f) >> digits);
    return as_$T(as_$U(a) - (as_$U(*exponent) << digits));
}

//: normal float
// The inverse of the normal distribution, within 0.00003 of its value, from 32 bits: so it reaches 6.3 deviations.
// As Giles (2010) found, it is a smooth function of log(q (2 - q)), where q is the chance of a larger magnitude. Both
// polynomials are least-squares fits.
INLINE $T @@(ulong$W bits, ulong$W more, $T mean, $T deviation) {
    const uint$W word = convert_uint$W(bits >> 32);
    const $T q = convert_$T(as_int$W(word & 0x7FFFFFFFu) | 1) * 0x1p-31f;
    const int$W product = as_int$W(q * (2 - q));
    const $T m = as_$T((product & 0x7FFFFF) | 0x3F800000) - 1.5f;
    $T logarithm = fma(m, ($T)4.392862785e-02f, ($T)-8.001087691e-02f);
    logarithm = fma(logarithm, m, ($T)1.417181589e-01f);
    logarithm = fma(logarithm, m, ($T)-3.197490951e-01f);
    logarithm = fma(logarithm, m, ($T)9.618212283e-01f);
    logarithm = fma(logarithm, m, convert_$T((product >> 23) - 127));
    const $T t = fma(logarithm, ($T)-0.0625f, ($T)-5.365594061e-01f);
    $T ratio = fma(t, ($T)1.800569975e-01f, ($T)-1.055149993e+00f);
    ratio = fma(ratio, t, ($T)2.327991941e+00f);
    ratio = fma(ratio, t, ($T)-2.067709427e+00f);
    ratio = fma(ratio, t, ($T)-2.932950470e-01f);
    ratio = fma(ratio, t, ($T)2.193153327e+00f);
    ratio = fma(ratio, t, ($T)-1.928833578e+00f);
    ratio = fma(ratio, t, ($T)6.338925885e-01f);
    ratio = fma(ratio, t, ($T)4.340323738e-01f);
    ratio = fma(ratio, t, ($T)-1.213945299e+00f);
    ratio = fma(ratio, t, ($T)3.229409216e+00f);
    ratio = fma(ratio, t, ($T)3.103045773e+00f);
    return fma(as_$T(as_uint$W(ratio * (1 - q)) | (word & 0x80000000u)), deviation, mean);
}

//: normal
// For doubles, Box and Muller's transform: sqrt(-2 log u) times the sine of an angle within a quarter turn of zero.
INLINE $T @@(ulong$W bits, ulong$W more, $T mean, $T deviation) {
    $I exponent;
    $T mantissa = @split(@fraction(bits, 1), &exponent), series = 0;
    exponent = mantissa < M_SQRT1_2 ? exponent - 1 : exponent;
    mantissa = mantissa < M_SQRT1_2 ? mantissa * 2 : mantissa;
    // A double's division and square root are correctly rounded everywhere.
    $T ratio = (mantissa - 1) / (mantissa + 1);
    UNROLLED for (int term = 10; term >= 0; term--) series = series * (ratio * ratio) + 1.0 / (2 * term + 1);
    $T radius = sqrt(-2 * (convert_$T(exponent) * M_LN2 + 2 * ratio * series));
    $T angle = M_PI * (@fraction(more, 0) - 0.5), sine = 1;
    UNROLLED for (int term = 10; term >= 0; term--) sine = 1 - sine * (angle * angle) * (1.0 / ((2 * term + 2) * (2 * term + 3)));
    return mean + deviation * (radius * (angle * sine));
}
