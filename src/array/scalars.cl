// Steps that work on one element at a time. DEFINE_name(NAME, T) makes one for the type T.

#define DEFINE_float_mod(NAME, T)                                                                                     \
    T NAME(T a, T b) {                                                                                                \
        T rest = fmod(a, b);                                                                                          \
        return rest == 0 ? copysign((T)0, b) : (b < 0) != (rest < 0) ? rest + b : rest;                               \
    }

#define DEFINE_float_floor_divide(NAME, T)                                                                            \
    T NAME(T a, T b) {                                                                                                \
        if (b == 0) return a / b;                                                                                     \
        T rest = fmod(a, b), whole = (a - rest) / b;                                                                  \
        if (rest != 0 && (b < 0) != (rest < 0)) whole -= 1;                                                           \
        if (whole == 0) return copysign((T)0, a / b);                                                                 \
        return whole - floor(whole) > 0.5f ? floor(whole) + 1 : floor(whole);                                         \
    }

// Division by 0, and of the least value by -1, would trap on a CPU.
#define IS_MINUS_ONE(T, b) ((T)-1 < 0 && (b) == (T)-1)

#define DEFINE_integer_mod(NAME, T)                                                                                   \
    T NAME(T a, T b) {                                                                                                \
        T rest = a % (b == 0 || IS_MINUS_ONE(T, b) ? (T)1 : b);                                                       \
        return rest != 0 && (b < 0) != (rest < 0) ? rest + b : rest;                                                  \
    }

#define DEFINE_integer_floor_divide(NAME, T)                                                                          \
    T NAME(T a, T b) {                                                                                                \
        T safe = b == 0 || IS_MINUS_ONE(T, b) ? (T)1 : b;                                                             \
        T whole = a / safe - (a % safe != 0 && (a < 0) != (b < 0));                                                   \
        return b == 0 ? (T)0 : IS_MINUS_ONE(T, b) ? (T)(0 - (ulong)a) : whole;                                        \
    }

#define DEFINE_integer_power(NAME, T)                                                                                 \
    T NAME(T a, T b) {                                                                                                \
        ulong result = 1, base = a;                                                                                   \
        for (ulong exponent = b; exponent; exponent >>= 1, base *= base) result *= exponent & 1 ? base : 1;           \
        return (T)result;                                                                                             \
    }

// Unsigned keys in the order of the values: both zeros alike, and every NaN last.
#define FLOAT_KEY(NAME, T, KEY, SIGN)                                                                                 \
    KEY NAME(T a) {                                                                                                   \
        KEY bits = a == 0 ? 0 : as_##KEY(a);                                                                          \
        return a != a ? ~(KEY)0 : bits & SIGN ? ~bits : bits | SIGN;                                                  \
    }
#define DEFINE_float_key(NAME, T) FLOAT_KEY(NAME, T, uint, 0x80000000u)
#define DEFINE_double_key(NAME, T) FLOAT_KEY(NAME, T, ulong, 0x8000000000000000ul)

#define DEFINE_round_to_half(NAME, T)                                                                                 \
    float NAME(T a) {                                                                                                 \
        ushort bits;                                                                                                  \
        vstore_half_rte(a, 0, (private half *)&bits);                                                                 \
        return vload_half(0, (private half *)&bits);                                                                  \
    }

// The first `live` lanes of a vector, at any spacing. The other lanes repeat the last, so they are harmless.
#define DEFINE_gather(NAME, T)                                                                                        \
    VECTOR(T) NAME(global const T *from, INDEX stride, int live) {                                                    \
        T lanes[WIDTH];                                                                                               \
        for (int lane = 0; lane < WIDTH; lane++) lanes[lane] = from[min(lane, live - 1) * stride];                    \
        return WIDE(vload)(0, lanes);                                                                                 \
    }
