// The exact operations that take more than an operator.

//: magnitude signed
// Spelled so that no compiler sees abs(): NVIDIA's lets that of the least short outgrow its type.
INLINE $T @@($T a) { return a < ($T)0 ? convert_$T(-convert_$X(a)) : a; }

//: magnitude
INLINE $T @@($T a) { return a; }

//: signum
INLINE $T @@($T a) { return a > ($T)0 ? ($T)1 : a < ($T)0 ? ($T)-1 : a == a ? ($T)0 : a; }

//: divide float inexact
// OpenCL allows 2.5 units of error, so that 41 / 41 can be less than 1. The exact remainder corrects that.
INLINE $T @@($T a, $T b) {
    $T inverse = native_recip(b), estimate = a * inverse, better = fma(fma(-estimate, b, a), inverse, estimate);
    return (fabs(estimate) > 0x1p-100f) & (fabs(a) > 0x1p-100f) & (fabs(better) < 0x1p127f) ? better : a / b;
}

//: divide
INLINE $T @@($T a, $T b) { return a / b; }

//: sqrt float inexact
INLINE $T @@($T a) {
    $T estimate = sqrt(a);
    return (a > 0x1p-100f) & (a < 0x1p127f) ? fma(fma(-estimate, estimate, a), 0.5f / estimate, estimate) : estimate;
}

//: share float gpu
INLINE $T @@($T part, $T whole) { return native_divide(part, whole); }

//: share
INLINE $T @@($T part, $T whole) { return part / whole; }

//: modulo floats
INLINE $T @@($T a, $T b) {
    $T rest = @fmod(a, b);
    return rest == 0 ? copysign(($T)0, b) : (b < 0) != (rest < 0) ? rest + b : rest;
}

//: modulo
INLINE $T @@($T a, $T b) {
    return b == ($T)0 ? ($T)0 : convert_$T(convert_$X(a) - convert_$X(@floor_divide(a, b)) * convert_$X(b));
}

//: floor_divide floats
INLINE $T @@($T a, $T b) {
    $T rest = @fmod(a, b), whole = @divide(a - rest, b), below;
    whole = (rest != 0) & ((b < 0) != (rest < 0)) ? whole - 1 : whole;
    below = floor(whole);
    return b == 0 ? a / b : whole == 0 ? copysign(($T)0, a / b) : whole - below > 0.5f ? below + 1 : below;
}

//: floor_divide signed
// Division by 0, and of the least value by -1, would trap on a CPU.
INLINE $T @@($T a, $T b) {
    $T safe = (b == ($T)0) | (b == ($T)-1) ? ($T)1 : b, whole = @quotient(a, safe);
    whole = (($T)(whole * safe) != a) & (($T)(a ^ b) < ($T)0) ? ($T)(whole - ($T)1) : whole;
    return b == ($T)0 ? ($T)0 : b == ($T)-1 ? convert_$T(-convert_$X(a)) : whole;
}

//: floor_divide
INLINE $T @@($T a, $T b) { return b == ($T)0 ? ($T)0 : @quotient(a, max(b, ($T)1)); }

//: quotient small vectors
// Few devices divide integers quickly. Half a unit more keeps a float's error from crossing a whole number.
// rusticl 22.3, which gets no vectors, can crash in LLVM on this form.
INLINE $T @@($T a, $T b) {
    float$W dividend = convert_float$W(a);
    return convert_$T(convert_int$W(@share:float(dividend + (dividend < 0 ? (float$W)-0.5f : (float$W)0.5f), convert_float$W(b))));
}

//: quotient narrow slow doubles
// A CPU divides no vectors of integers. A double has digits enough to cut to the right whole number.
INLINE $T @@($T a, $T b) { return convert_$T(convert_double$W(a) / convert_double$W(b)); }

//: quotient
INLINE $T @@($T a, $T b) { return a / b; }

//: pow floats
INLINE $T @@($T a, $T b) { return @power(a, b); }

//: pow
INLINE $T @@($T a, $T b) {
    $X result = 1, base = convert_$X(a), exponent = convert_$X(as_$U(b));
    for (; ANY$N(exponent != ($X)0); exponent >>= 1, base *= base) result *= (exponent & ($X)1) != ($X)0 ? base : ($X)1;
    return convert_$T(result);
}

//: power float slow doubles
// Two functions of doubles take half the time of pow() of floats, and lose no digit.
INLINE $T @@($T a, $T b) {
    $T value = convert_$T(exp(convert_double$W(b) * log(convert_double$W(a))));
    $I is_special = !((a > 0) & (a < INFINITY) & (fabs(b) < INFINITY));
    if (ANY$N(is_special)) value = is_special ? pow(a, b) : value;
    return value;
}

//: power double slow
INLINE $T @@($T a, $T b) {
    if ($N < 8) return pow(a, b);
    ROLLED for (int four = 0; four < $N / 4; four++) ((double4 *)&a)[four] = pow(((double4 *)&a)[four], ((double4 *)&b)[four]);
    return a;
}

//: power
INLINE $T @@($T a, $T b) { return pow(a, b); }

//: shift_left
// OpenCL takes the count modulo the width, where NumPy shifts every bit out.
INLINE $T @@($T a, $T b) { return as_$U(b) < ($U)(8 * sizeof($S)) ? convert_$T(convert_$X(a) << convert_$X(b)) : ($T)0; }

//: shift_right
INLINE $T @@($T a, $T b) { return as_$U(b) < ($U)(8 * sizeof($S)) ? ($T)(a >> b) : a < ($T)0 ? ($T)-1 : ($T)0; }

//: log_add_exp
INLINE $T @@($T a, $T b) {
    return a == b ? a + ($S)0.6931471805599453 : (a > b ? a : b) + @log1p(@exp(-fabs(a - b)));
}

//: next_bits
// The neighbour of a float of any width, as its bits. `up` tells the way, and `sign` is the highest bit.
INLINE $U @@($U bits, $I up, $U sign) {
    return (bits & ~sign) == 0 ? (up ? ($U)1 : sign | 1) : up == ((bits & sign) == 0) ? bits + 1 : bits - 1;
}

//: toward
INLINE $T @@($T a, $T b, $T next) { return a == b ? b : (a != a) | (b != b) ? a + b : next; }

//: next_after
INLINE $T @@($T a, $T b) { return @toward(a, b, as_$T(@next_bits(as_$U(a), b > a, ~(~($U)0 >> 1)))); }

//: next_half
INLINE $T @@($T a, $T b) {
    return @toward(a, b, @from_half(convert_ushort$W(@next_bits(convert_$U(@to_half(a)), b > a, ($U)0x8000))));
}

//: next_bfloat
INLINE $T @@($T a, $T b) { return @toward(a, b, as_$T(@next_bits(as_$U(a) >> 16, b > a, ($U)0x8000) << 16)); }

//: tanh
// Some drivers' tanh() never reaches 1. From this argument on, 1 is the nearest value.
INLINE $T @@($T a) { return fabs(a) > ($S)(sizeof($S) == 4 ? 9.0109f : 19.0616f) ? copysign(($T)1, a) : tanh(a); }
