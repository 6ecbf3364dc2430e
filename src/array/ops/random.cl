// Random numbers from an element's number and a seed. Past the bits, only additions and multiplications are
// used: every device rounds those alike, and none promises the same for log, sqrt, sin or division.

// Philox4x32-10, of Salmon, Moraes, Dror and Shaw (2011).
ulong2 philox(ulong counter, ulong seed) {
    uint4 state = (uint4)((uint)counter, (uint)(counter >> 32), 0, 0);
    uint2 key = (uint2)((uint)seed, (uint)(seed >> 32));
    for (int round = 0; round < 10; round++) {
        ulong first = (ulong)state.x * 0xD2511F53u, second = (ulong)state.z * 0xCD9E8D57u;
        state = (uint4)((uint)(second >> 32) ^ state.y ^ key.x, (uint)second, (uint)(first >> 32) ^ state.w ^ key.y, (uint)first);
        key += (uint2)(0x9E3779B9u, 0xBB67AE85u);
    }
    return (ulong2)(upsample(state.x, state.y), upsample(state.z, state.w));
}

// A multiple of 2^-DIGITS in [0, 1).
#define DIGITS(T) (sizeof(T) == 4 ? 24 : 53)
#define EPSILON(T) (sizeof(T) == 4 ? (T)0x1p-24f : (T)0x1p-53f)
#define FRACTION(T, bits) ((T)(long)((bits) >> (64 - DIGITS(T))) * EPSILON(T))

// Rounding may reach the upper end, which is left out.
#define DEFINE_random_uniform(NAME, T)                                                                                \
    T NAME(long counter, long seed, T low, T high) {                                                                  \
        T share = FRACTION(T, philox(counter, seed).x), value = low * (1 - share) + high * share;                     \
        return value < high && value > low ? value : low;                                                             \
    }

#define DEFINE_random_uniform_half(NAME, T)                                                                           \
    DEFINE_random_uniform(NAME##_float, float) float NAME(long counter, long seed, float low, float high) {           \
        ushort bits;                                                                                                  \
        vstore_half_rtn(NAME##_float(counter, seed, low, high), 0, (private half *)&bits);                            \
        return vload_half(0, (private half *)&bits);                                                                  \
    }

// The top of a 128-bit fraction times the span, which is as good as unbiased. A span of 2^64 wraps to 0.
#define DEFINE_random_integer(NAME, T)                                                                                \
    long NAME(long counter, long seed, long low, long high) {                                                         \
        ulong2 bits = philox(counter, seed);                                                                          \
        ulong span = (ulong)high - (ulong)low + 1, middle = bits.x * span;                                            \
        ulong drawn = mul_hi(bits.x, span) + (middle + mul_hi(bits.y, span) < middle);                                \
        return (ulong)low + (span ? drawn : bits.x);                                                                  \
    }

// A constant to double precision, from floats: a device without doubles cannot read a longer literal.
#define PRECISE(T, a, b, c) ((T)(a) + ((T)(b) + (T)(c)))
#define OVER(T, n) ((T)1 / (n))

// Box and Muller's transform: sqrt(-2 log u) times the sine of an angle within a quarter turn of zero.
#define DEFINE_random_normal(NAME, T)                                                                                 \
    T NAME(long counter, long seed, T mean, T deviation) {                                                            \
        const T odd[] = {1, OVER(T, 3), OVER(T, 5), OVER(T, 7), OVER(T, 9), OVER(T, 11), OVER(T, 13), OVER(T, 15),    \
                         OVER(T, 17), OVER(T, 19), OVER(T, 21)};                                                      \
        const T pairs[] = {OVER(T, 6), OVER(T, 20), OVER(T, 42), OVER(T, 72), OVER(T, 110), OVER(T, 156),             \
                           OVER(T, 210), OVER(T, 272), OVER(T, 342), OVER(T, 420), OVER(T, 506)};                     \
        ulong2 bits = philox(counter, seed);                                                                          \
        int exponent;                                                                                                 \
        T mantissa = frexp(FRACTION(T, bits.x) + EPSILON(T), &exponent);                                              \
        if (mantissa < 0.70703125f) mantissa *= 2, exponent--;                                                        \
        T inverse = 0.5f;                                                                                             \
        for (int turn = 0; turn < 5; turn++) inverse *= 2 - (mantissa + 1) * inverse;                                 \
        T ratio = (mantissa - 1) * inverse, series = 0;                                                               \
        for (int term = 10; term >= 0; term--) series = series * (ratio * ratio) + odd[term];                         \
        T log_two = PRECISE(T, 0x1.62e42ep-1f, 0x1.efa39ep-25f, 0x1.ep-50f);                                          \
        T square = -2 * (exponent * log_two + 2 * ratio * series);                                                    \
        mantissa = frexp(square, &exponent);                                                                          \
        if (exponent & 1) mantissa *= 2, exponent--;                                                                  \
        T root = 0.875f;                                                                                              \
        for (int turn = 0; turn < 7; turn++) root *= 1.5f - 0.5f * mantissa * root * root;                            \
        T radius = ldexp(mantissa * root, exponent / 2);                                                              \
        T pi = PRECISE(T, 0x1.921fb4p1f, 0x1.4442d0p-23f, 0x1.8p-47f);                                                \
        T angle = pi * (FRACTION(T, bits.y) - 0.5f), sine = 1;                                                        \
        for (int term = 10; term >= 0; term--) sine = 1 - sine * (angle * angle) * pairs[term];                       \
        return mean + deviation * (radius * (angle * sine));                                                          \
    }
