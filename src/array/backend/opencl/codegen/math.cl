// Functions of floats for the drivers whose own are slow. Each polynomial is a least-squares fit at Chebyshev nodes.
//
// PoCL 3.1 also gets some wrong for vectors. A large lane spoils its neighbours in sin(), cos() and tan() of floats and
// in fmod() of doubles, which may never return; and pow() of eight doubles is wrong with AVX-512.

//: erf float slow
// Within 2 units in the last place. From 1 on, the fit is to the logarithm of 1 - erf.
INLINE $T @@($T a) {
#pragma OPENCL FP_CONTRACT ON
    $T size = fabs(a), x = size > 4 ? ($T)4 : size, s = x * x;
    $T near = ((((7.847259258e-05f * s - 8.008189034e-04f) * s + 5.188099109e-03f) * s - 2.685369179e-02f) * s
              + 1.128358245e-01f) * s - 3.761262596e-01f;
    $T far = ((((((-2.621861859e-05f * x + 5.717891618e-04f) * x - 5.720305257e-03f) * x + 3.537558764e-02f) * x
             - 1.547530442e-01f) * x - 9.151695371e-01f) * x - 1.628774762e+00f) * x + 7.982374518e-05f;
    $T shifted = far + 0x1.8p23f, f = far - (shifted - 0x1.8p23f);
    $T power = (((((1.540353039e-04f * f + 1.340043219e-03f) * f + 9.618129108e-03f) * f + 5.550327227e-02f) * f
               + 2.402265070e-01f) * f + 6.931472254e-01f) * f + 1;
    $T value = x >= 1 ? 1 - as_$T(as_$U(power) + (as_$U(shifted) << 23)) : x + x * (near * s + 1.283791671e-01f);
    return as_$T(as_$U(value) | (as_$U(a) & 0x80000000u));
}

//: turned_sine
// The sine of a, after `more` quarter turns. The reduction is in doubles, so that a result near zero keeps its digits.
INLINE $T @@($T a, uint more) {
#pragma OPENCL FP_CONTRACT ON
    $T shifted = a * 0.636619772f + 0x1.8p23f;
    $U quarter = as_$U(shifted) + more;
    double$W turns = convert_double$W(shifted - 0x1.8p23f);
    $T x = convert_$T(convert_double$W(a) - turns * 0x1.921fb544p0 - turns * 0x1.0b4611a626331p-34), s = x * x;
    $T sine = x + x * s * ((-1.958150242e-04f * s + 8.332716301e-03f) * s - 1.666666418e-01f);
    $T cosine = 1 + s * (s * ((2.453807792e-05f * s - 1.388824312e-03f) * s + 4.166666418e-02f) - 0.5f);
    return as_$T(as_$U((quarter & 1) != 0 ? cosine : sine) ^ (quarter >> 1) << 31);
}

//: sin float slow doubles
// Within 2 units in the last place, as is the cosine.
INLINE $T @@($T a) {
    $T value = a == 0 ? a : @turned_sine(a, 0);
    MEND($S, $N, fabs(a) > 1e4f, value, a, a, sin(first))
    return value;
}

//: cos float slow doubles
INLINE $T @@($T a) {
    $T value = @turned_sine(a, 1);
    MEND($S, $N, fabs(a) > 1e4f, value, a, a, cos(first))
    return value;
}

//: tan float slow doubles
INLINE $T @@($T a) { return @sin(a) / @cos(a); }

//: fmod floats slow
// Exact while the quotient is a whole number that the type can tell from its neighbours.
INLINE $T @@($T a, $T b) {
    $T whole = floor(fabs(a) / fabs(b)), rest = fma(-whole, fabs(b), fabs(a));
    rest = copysign(rest < 0 ? rest + fabs(b) : rest, a);
    MEND($S, $N, !((whole < (sizeof($S) == 4 ? 0x1p23f : 0x1p52f)) & (fabs(b) < INFINITY)), rest, a, b, fmod(first, second))
    return rest;
}
