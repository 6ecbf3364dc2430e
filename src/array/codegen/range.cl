// Sums of scaled values, for api/range.rs. Every scale is a power of two, and so changes no digit.

//: power_of_two_below
// Of a magnitude. What is not finite gives 0.
INLINE $T @@($T a) {
    const $T power = as_$T(as_$U(a) & as_$U(($T)INFINITY));
    return power < ($T)INFINITY ? power : ($T)0;
}

//: down float
// Squares of values that are multiplied by this stay in range where their plain sum overflows.
INLINE $T @@(void) { return 0x1p-84f; }

//: down
INLINE $T @@(void) { return 0x1p-540; }

//: up float
// And by this, where their plain sum has vanished.
INLINE $T @@(void) { return 0x1p100f; }

//: up
INLINE $T @@(void) { return 0x1p600; }

//: least float
// Too small to count in a shrunk sum, though its square is still normal.
INLINE $T @@(void) { return 0x1p-56f; }

//: least
INLINE $T @@(void) { return 0x1p-500; }

//: shrink
// The offset keeps the squares from being subnormal, which some CPUs are slow at.
INLINE $T @@($T a) { return a * @down() + @least(); }

//: grow
INLINE $T @@($T a) { return a * @up(); }

//: has_vanished
INLINE $I @@($T plain) { return plain < @least() * @least() * 0x1p16f; }

//: squares_in_range
INLINE $T @@($T plain, $T shrunk, $T grown) { return @has_vanished(plain) ? grown : plain < ($T)INFINITY ? plain : shrunk; }

//: unit_of_squares
INLINE $T @@($T plain) { return @has_vanished(plain) ? 1 / @up() : plain < ($T)INFINITY ? ($T)1 : 1 / @down(); }

//: inverse_root_mean_square
INLINE $T @@($T plain, $T shrunk, $T count, $T eps) {
    const $I fits = plain < ($T)INFINITY;
    const $T mean = @divide(fits ? plain : shrunk, count);
    return @divide(fits ? ($T)1 : @down(), @sqrt(fits ? mean + eps : mean));
}

//: shrink_summand
// No array has 2^48 elements.
INLINE $T @@($T a) { return a * 0x1p-48f; }

//: mean_in_range
INLINE $T @@($T plain, $T shrunk, $T count) {
    const $I fits = fabs(plain) < ($T)INFINITY;
    return @divide(fits ? plain : shrunk, count) * (fits ? ($T)1 : ($T)0x1p48f);
}
