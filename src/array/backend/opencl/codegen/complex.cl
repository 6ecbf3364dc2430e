// Functions of complex numbers, by their parts. The inverse functions follow Kahan, "Branch cuts for complex
// elementary functions" (1987), so the sign of a zero picks the side of a cut.

//: pair
typedef struct { $T re, im; } @@;

//: complex
INLINE @pair @@($T re, $T im) {
    @pair z = { re, im };
    return z;
}

//: by
// A zero stays one, even beside an infinity.
INLINE $T @@($T large, $T small) { return small == 0 ? small * copysign(($T)1, large) : large * small; }

//: complex_mul
INLINE @pair @@($T a, $T b, $T c, $T d) { return @complex(a * c - b * d, a * d + b * c); }

//: complex_square
INLINE @pair @@($T a, $T b) { return @complex((a - b) * (a + b), 2 * a * b); }

//: complex_div
// Smith's way, which squares nothing.
INLINE @pair @@($T a, $T b, $T c, $T d) {
    $I is_flat = fabs(c) >= fabs(d);
    $T ratio = is_flat ? d / c : c / d, size = is_flat ? c + d * ratio : d + c * ratio;
    $T re = is_flat ? a + b * ratio : a * ratio + b, im = is_flat ? b - a * ratio : b * ratio - a;
    $I is_zero = (c == 0) & (d == 0);
    return @complex(is_zero ? a / fabs(c) : re / size, is_zero ? b / fabs(c) : im / size);
}

//: complex_reciprocal
INLINE @pair @@($T a, $T b) { return @complex_div(($T)1, ($T)0, a, b); }

//: complex_sign
INLINE @pair @@($T a, $T b) {
    $T size = @hypot(a, b);
    return @complex(size == 0 ? size : a / size, size == 0 ? size : b / size);
}

//: complex_exp
INLINE @pair @@($T a, $T b) {
    $T size = @exp(a), angle = (size == 0) & !(fabs(b) < INFINITY) ? ($T)0 : b;
    return @complex(size * @cos(angle), @by(size, @sin(angle)));
}

//: complex_expm1
INLINE @pair @@($T a, $T b) {
    $T sine = @sin(b / 2);
    return @complex(@expm1(a) * @cos(b) - 2 * sine * sine, @by(@exp(a), @sin(b)));
}

//: complex_log
INLINE @pair @@($T a, $T b) {
    $T size = @hypot(a, b), most = fabs(a) > fabs(b) ? fabs(a) : fabs(b), least = fabs(a) > fabs(b) ? b : a;
    $T near = @log1p((most - 1) * (most + 1) + least * least) / 2;
    return @complex((size > 0.75f) & (size < 1.5f) ? near : @log(size), @atan2(b, a));
}

//: complex_log1p
INLINE @pair @@($T a, $T b) {
    $T near = @log1p(a * (a + 2) + b * b) / 2;
    return @complex(fabs(a) + fabs(b) < 0.5f ? near : @log(@hypot(a + 1, b)), @atan2(b, a + 1));
}

//: complex_log2
INLINE @pair @@($T a, $T b) {
    @pair z = @complex_log(a, b);
    return @complex(z.re * ($S)1.4426950408889634, z.im * ($S)1.4426950408889634);
}

//: complex_log10
INLINE @pair @@($T a, $T b) {
    @pair z = @complex_log(a, b);
    return @complex(z.re * ($S)0.4342944819032518, z.im * ($S)0.4342944819032518);
}

//: complex_pow
INLINE @pair @@($T a, $T b, $T c, $T d) {
    @pair z = @complex_log(a, b);
    z = @complex_exp(z.re * c - z.im * d, z.re * d + z.im * c);
    $I is_one = (c == 0) & (d == 0), is_zero = (a == 0) & (b == 0) & (c > 0);
    return @complex(is_one ? ($T)1 : is_zero ? ($T)0 : z.re, is_one | is_zero ? ($T)0 : z.im);
}

//: complex_sqrt
INLINE @pair @@($T a, $T b) {
    $T large = sqrt(fabs(a) / 2 + @hypot(a / 2, b / 2));
    $T small = (large == 0) | (fabs(b) == INFINITY) ? large : fabs(b) / large / 2;
    return @complex(a < 0 ? small : large, copysign(a < 0 ? large : small, b));
}

//: complex_sinh
INLINE @pair @@($T a, $T b) { return @complex(@sinh(a) * @cos(b), @by(@cosh(a), @sin(b))); }

//: complex_cosh
INLINE @pair @@($T a, $T b) { return @complex(@cosh(a) * @cos(b), @by(@sinh(a), @sin(b))); }

//: complex_tanh
INLINE @pair @@($T a, $T b) {
    $T t = @tan(b), beta = 1 + t * t, s = @sinh(a), below = 1 + beta * s * s;
    $I is_far = fabs(a) > 20;
    return @complex(is_far ? copysign(($T)1, a) : beta * sqrt(1 + s * s) * s / below, t / below);
}

//: complex_sin
INLINE @pair @@($T a, $T b) {
    @pair z = @complex_sinh(-b, a);
    return @complex(z.im, -z.re);
}

//: complex_cos
INLINE @pair @@($T a, $T b) { return @complex_cosh(-b, a); }

//: complex_tan
INLINE @pair @@($T a, $T b) {
    @pair z = @complex_tanh(-b, a);
    return @complex(z.im, -z.re);
}

//: complex_asin
INLINE @pair @@($T a, $T b) {
    @pair p = @complex_sqrt(1 - a, -b), q = @complex_sqrt(1 + a, b);
    return @complex(@atan2(a, p.re * q.re - p.im * q.im), @asinh(p.re * q.im - p.im * q.re));
}

//: complex_acos
INLINE @pair @@($T a, $T b) {
    @pair p = @complex_sqrt(1 - a, -b), q = @complex_sqrt(1 + a, b);
    return @complex(2 * @atan2(p.re, q.re), @asinh(q.re * p.im - q.im * p.re));
}

//: complex_asinh
INLINE @pair @@($T a, $T b) {
    @pair z = @complex_asin(-b, a);
    return @complex(z.im, -z.re);
}

//: complex_acosh
INLINE @pair @@($T a, $T b) {
    @pair p = @complex_sqrt(a - 1, b), q = @complex_sqrt(a + 1, b);
    return @complex(@asinh(p.re * q.re + p.im * q.im), 2 * @atan2(p.im, q.re));
}

//: complex_atanh
INLINE @pair @@($T a, $T b) {
    $T x = fabs(a), apart = @hypot(1 - x, b);
    return @complex(copysign(@log1p(4 * (x / apart) / apart) / 4, a), @atan2(2 * b, (1 - x) * (1 + x) - b * b) / 2);
}

//: complex_atan
INLINE @pair @@($T a, $T b) {
    @pair z = @complex_atanh(-b, a);
    return @complex(z.im, -z.re);
}
