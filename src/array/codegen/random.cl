// Random numbers from an element's number and a seed. Past the bits, only additions and multiplications are
// used: every device rounds those alike, and none promises the same for log, sqrt, sin or division.

//: philox
// Philox4x32-10, of Salmon, Moraes, Dror and Shaw (2011). It gives 64 bits, and as many `more`.
INLINE ulong$W @@(long$W counter, long$W seed, ulong$W *more) {
    uint$W a = convert_uint$W(counter), b = convert_uint$W(counter >> 32), c = 0, d = 0;
    uint$W low_key = convert_uint$W(seed), high_key = convert_uint$W(seed >> 32);
    UNROLLED for (int round = 0; round < 10; round++, low_key += 0x9E3779B9u, high_key += 0xBB67AE85u) {
        ulong$W first = convert_ulong$W(a) * 0xD2511F53ul, second = convert_ulong$W(c) * 0xCD9E8D57ul;
        a = convert_uint$W(second >> 32) ^ b ^ low_key, b = convert_uint$W(second);
        c = convert_uint$W(first >> 32) ^ d ^ high_key, d = convert_uint$W(first);
    }
    *more = convert_ulong$W(c) << 32 | convert_ulong$W(d);
    return convert_ulong$W(a) << 32 | convert_ulong$W(b);
}

//: fraction float
// A multiple of 2^-24 in [0, 1), after `steps` more of them.
INLINE $T @@(ulong$W bits, int steps) { return convert_$T(convert_int$W(bits >> 40) + steps) * 0x1p-24f; }

//: fraction
INLINE $T @@(ulong$W bits, long steps) { return convert_$T(as_long$W(bits >> 11) + steps) * 0x1p-53; }

//: uniform
// Rounding may reach the upper end, which is left out.
INLINE $T @@(long$W counter, long$W seed, $T low, $T high) {
    ulong$W more;
    $T share = @fraction(@philox(counter, seed, &more), 0), value = low * (1 - share) + high * share;
    return (value < high) & (value > low) ? value : low;
}

//: integers
// The top of a 128-bit fraction times the span, which is as good as unbiased. A span of 2^64 wraps to 0.
INLINE long$W @@(long$W counter, long$W seed, long$W low, long$W high) {
    ulong$W more, bits = @philox(counter, seed, &more), span = as_ulong$W(high) - as_ulong$W(low) + 1, middle = bits * span;
    ulong$W drawn = @high_product(bits, span) + (middle + @high_product(more, span) < middle ? (ulong$W)1 : (ulong$W)0);
    return as_long$W(as_ulong$W(low) + (span != 0 ? drawn : bits));
}

//: high_product slow
INLINE ulong$W @@(ulong$W a, ulong$W b) {
    ulong$W middle = (a >> 32) * (b & UINT_MAX) + ((a & UINT_MAX) * (b & UINT_MAX) >> 32);
    return (a >> 32) * (b >> 32) + (middle >> 32) + (((a & UINT_MAX) * (b >> 32) + (middle & UINT_MAX)) >> 32);
}

//: high_product
INLINE ulong$W @@(ulong$W a, ulong$W b) { return mul_hi(a, b); }

//: split
// frexp() of a positive normal number.
INLINE $T @@($T a, $I *exponent) {
    const int digits = sizeof($S) == 4 ? 23 : 52;
    *exponent = (as_$I(a) >> digits) - (as_$I(($T)0.5f) >> digits);
    return as_$T(as_$U(a) - (as_$U(*exponent) << digits));
}

//: normal
// Box and Muller's transform: sqrt(-2 log u) times the sine of an angle within a quarter turn of zero. Its constants
// are sums of floats, which any device can read.
INLINE $T @@(long$W counter, long$W seed, $T mean, $T deviation) {
    const $S one = 1, log_two = ($S)0x1.62e42ep-1f + (($S)0x1.efa39ep-25f + ($S)0x1.ep-50f);
    const $S pi = ($S)0x1.921fb4p1f + (($S)0x1.4442d0p-23f + ($S)0x1.8p-47f);
    const int is_float = sizeof($S) == 4;
    ulong$W more;
    $I exponent;
    $T mantissa = @split(@fraction(@philox(counter, seed, &more), 1), &exponent), inverse = 0.5f, series = 0;
    exponent = mantissa < 0.70703125f ? exponent - 1 : exponent;
    mantissa = mantissa < 0.70703125f ? mantissa * 2 : mantissa;
    UNROLLED for (int turn = 0; turn < 5; turn++) inverse *= 2 - (mantissa + 1) * inverse;
    $T ratio = (mantissa - 1) * inverse;
    UNROLLED for (int term = 10; term >= 0; term--) series = series * (ratio * ratio) + one / (2 * term + 1);
    $T square = -2 * (convert_$T(exponent) * log_two + 2 * ratio * series), root = 0.875f;
    mantissa = @split(square, &exponent);
    mantissa = (exponent & 1) != 0 ? mantissa * 2 : mantissa;
    UNROLLED for (int turn = 0; turn < 7; turn++) root *= 1.5f - 0.5f * mantissa * root * root;
    $T radius = as_$T(as_$U(mantissa * root) + (as_$U(exponent >> 1) << (is_float ? 23 : 52)));
    $T angle = pi * (@fraction(more, 0) - 0.5f), sine = 1;
    UNROLLED for (int term = 10; term >= 0; term--) sine = 1 - sine * (angle * angle) * (one / ((2 * term + 2) * (2 * term + 3)));
    return mean + deviation * ((square == 0 ? square : radius) * (angle * sine));
}
