// Sums of scaled values, for ops/scaled_sums.rs. Every scale is a power of two, and so changes no digit.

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

//: length_in_range
INLINE $T @@($T plain, $T shrunk, $T grown) {
    const $I fits = plain < ($T)INFINITY, has_vanished = plain < @least() * @least() * 0x1p16f;
    const $T root = @sqrt(has_vanished ? grown : fits ? plain : shrunk);
    return root * (has_vanished ? 1 / @up() : fits ? ($T)1 : 1 / @down());
}

//: divisor
// What `over_divisor` brings a vector to a length of 1 with: its length, or if that does not fit, minus its shrunk one.
INLINE $T @@($T plain, $T shrunk, $T grown) {
    const $T length = @length_in_range(plain, shrunk, grown);
    return length == 0 ? ($T)1 : length == ($T)INFINITY ? -@sqrt(shrunk) : length;
}

//: over_divisor
INLINE $T @@($T a, $T divisor) { return @divide(a * (divisor < 0 ? -@down() : ($T)1), divisor); }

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
