// Random numbers from an element's number and a seed. Past the bits, seeded ones take only additions and
// multiplications: every device rounds those alike, and none promises the same for log, sqrt, sin or division.

//: philox
// Philox4x32-10, of Salmon, Moraes, Dror and Shaw (2011): the first or the second half of its 128 bits.
INLINE $T @@($T counter, $T seed, bool is_second) {
    uint$W a = convert_uint$W(counter), b = convert_uint$W(counter >> 32), c = 0, d = 0;
    uint$W low_key = convert_uint$W(seed), high_key = convert_uint$W(seed >> 32);
    UNROLLED for (int round = 0; round < 10; round++, low_key += 0x9E3779B9u, high_key += 0xBB67AE85u) {
        uint$W first = a * 0xD2511F53u, second = c * 0xCD9E8D57u, carried = @high_product:uint(a, (uint$W)0xD2511F53u);
        a = @high_product:uint(c, (uint$W)0xCD9E8D57u) ^ b ^ low_key, b = second;
        c = carried ^ d ^ high_key, d = first;
    }
    return convert_$T(is_second ? c : a) << 32 | convert_$T(is_second ? d : b);
}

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

//: high_product uint slow
INLINE $T @@($T a, $T b) { return convert_$T(convert_ulong$W(a) * convert_ulong$W(b) >> 32); }

//: high_product slow
INLINE ulong$W @@(ulong$W a, ulong$W b) {
    ulong$W middle = (a >> 32) * (b & UINT_MAX) + ((a & UINT_MAX) * (b & UINT_MAX) >> 32);
    return (a >> 32) * (b >> 32) + (middle >> 32) + (((a & UINT_MAX) * (b >> 32) + (middle & UINT_MAX)) >> 32);
}

//: high_product
INLINE $T @@($T a, $T b) { return mul_hi(a, b); }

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
INLINE $T @@(ulong$W bits, ulong$W more, $T mean, $T deviation) {
    const $S one = 1, log_two = ($S)0x1.62e42ep-1f + (($S)0x1.efa39ep-25f + ($S)0x1.ep-50f);
    const $S pi = ($S)0x1.921fb4p1f + (($S)0x1.4442d0p-23f + ($S)0x1.8p-47f);
    // Further terms change none of a float's 2^24 radii and angles.
    const int is_float = sizeof($S) == 4, last = is_float ? 7 : 10;
    $I exponent;
    $T mantissa = @split(@fraction(bits, 1), &exponent), inverse = 0.5f, series = 0;
    exponent = mantissa < 0.70703125f ? exponent - 1 : exponent;
    mantissa = mantissa < 0.70703125f ? mantissa * 2 : mantissa;
    UNROLLED for (int turn = 0; turn < 5; turn++) inverse *= 2 - (mantissa + 1) * inverse;
    $T ratio = (mantissa - 1) * inverse;
    UNROLLED for (int term = last; term >= 0; term--) series = series * (ratio * ratio) + one / (2 * term + 1);
    $T square = -2 * (convert_$T(exponent) * log_two + 2 * ratio * series), root = 0.875f;
    mantissa = @split(square, &exponent);
    mantissa = (exponent & 1) != 0 ? mantissa * 2 : mantissa;
    UNROLLED for (int turn = 0; turn < 7; turn++) root *= 1.5f - 0.5f * mantissa * root * root;
    $T radius = as_$T(as_$U(mantissa * root) + (as_$U(exponent >> 1) << (is_float ? 23 : 52)));
    $T angle = pi * (@fraction(more, 0) - 0.5f), sine = 1;
    UNROLLED for (int term = last; term >= 0; term--) sine = 1 - sine * (angle * angle) * (one / ((2 * term + 2) * (2 * term + 3)));
    return mean + deviation * ((square == 0 ? square : radius) * (angle * sine));
}

//: quick_normal float gpu
// The same transform for numbers that nobody can draw again, with the device's own functions.
INLINE $T @@(ulong$W bits, ulong$W more, $T mean, $T deviation) {
    $T radius = native_sqrt(fabs(2 * native_log(@fraction(bits, 1))));
    return mean + deviation * (radius * native_sin(M_PI_F * (@fraction(bits << 32, 0) - 0.5f)));
}

//: quick_normal float
INLINE $T @@(ulong$W bits, ulong$W more, $T mean, $T deviation) {
    return mean + deviation * (sqrt(-2 * log(@fraction(bits, 1))) * @sin(M_PI_F * (@fraction(bits << 32, 0) - 0.5f)));
}

//: quick_normal
INLINE $T @@(ulong$W bits, ulong$W more, $T mean, $T deviation) { return @normal(bits, more, mean, deviation); }
