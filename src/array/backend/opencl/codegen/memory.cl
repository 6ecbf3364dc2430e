// Moving vectors to and from memory. Only the first `live` lanes belong to the array. A half is stored as its bits.

//: load gpu
INLINE $T @@(global const $S *from) { return *(global const $T *)from; }

//: load
// Not vload16(), which PoCL puts together from pairs.
typedef $T __attribute__((aligned(sizeof($S)))) loose_@@;
INLINE $T @@(global const $S *from) { return *(global const loose_@@ *)from; }

//: read_ahead
// A core fetches faster from several pages at once than from one. So while one stretch of 16 KB is read in order, the
// next is asked for with its four pages in turn. `pitch` is from one row of `length` to the next.
INLINE void @@(global const $S *from, INDEX length, INDEX rows, INDEX pitch) {
    if ((ulong)length * sizeof($S) * (pitch == length ? rows : 1) < 1 << 20) return;
    UNROLLED for (size_t byte = 0; byte < sizeof($T); byte += 64) {
        const size_t at = (size_t)from + byte;
        PREFETCH((at | 0x3FFF) + 1 + (at << 6 & 0x3000) + (at >> 2 & 0xFC0));
    }
}

//: read_below
// For a strip whose rows are read `block` at a time. Unless they lie close, the same columns of the next are asked for.
INLINE void @@(global const $S *from, INDEX strip, INDEX rows, INDEX pitch, int block) {
    const long below = (long)(SIGNED)pitch * block * (long)sizeof($S);
    if (pitch == strip && below <= 0x4000) @read_ahead(from, strip, rows, pitch);
    else UNROLLED for (size_t byte = 0; byte < sizeof($T); byte += 64) PREFETCH((size_t)from + below + byte);
}

//: load_strided gpu
INLINE $T @@(global const $S *from, SIGNED stride, int live) { return ($T)($each(from[min(0x#, live - 1) * stride])); }

//: load_strided
INLINE $T @@(global const $S *from, SIGNED stride, int live) {
    // Interleaved channels are picked out of whole vectors, the last of which ends at the last lane.
    if (live == $N && stride == 2) return ($T)(@load(from).even, @load(from + 0x$L).odd);
    if (live == $N && stride == 3) return @load_thirds(from);
    if (live == $N) return ($T)($each(from[0x# * (long)stride]));
    $S lanes[$N];
    ROLLED for (int lane = 0; lane < $N; lane++) lanes[lane] = from[min(lane, live - 1) * stride];
    return vload$W(0, lanes);
}

//: load_thirds eight
INLINE $T @@(global const $S *from) { return ($T)(@load(from).s036, @load(from + 9).s036, @load(from + 14).s47); }

//: load_thirds
INLINE $T @@(global const $S *from) {
    $T a = @load(from), b = @load(from + 18), c = @load(from + 30);
    return ($T)(a.s0369, a.scf, b.s0369, b.scf, c.s69cf);
}

//: load_scattered gpu
INLINE $T @@(global const $S *from, INDEXES$W at) { return ($T)($each(from[at.s#])); }

//: load_scattered
// The lanes often lie in one run, or in the end of one row and the start of another.
INLINE $T @@(global const $S *from, INDEXES$W at) {
    if (at.s$L >= at.s0 + 0x$L && !ANY$N((at - LANES != at.s0) & (at - LANES != at.s$L - 0x$L)))
        return convert_$I(at - LANES == at.s0) ? @load(from + at.s0) : @load(from + at.s$L - 0x$L);
    return ($T)($each(from[at.s#]));
}

//: load_clamped
INLINE $T @@(global const $S *from, INDEXES$W at) {
    if (at.s$L - at.s0 == 0x$L) return @load(from + at.s0);
    INDEX places[$N];
    $S lanes[$N];
    vstore$W(at, 0, places);
    ROLLED for (int lane = 0; lane < $N; lane++) lanes[lane] = from[places[lane]];
    return vload$W(0, lanes);
}

//: store gpu
INLINE void @@(global $S *to, $T value, int live) {
    if (live == $N) *(global $T *)to = value;
    else @store_strided(to, 1, value, live);
}

//: store
typedef $T __attribute__((aligned(sizeof($S)))) loose_@@;
INLINE void @@(global $S *to, $T value, int live) {
    if (live == $N) {
        *(global loose_@@ *)to = value;
        return;
    }
    $S8 eight = value.s01234567;
#if $N == 16
    if (live & 8) vstore8(eight, 0, to), eight = value.hi, to += 8;
#endif
    $S4 four = eight.lo;
    if (live & 4) vstore4(four, 0, to), four = eight.hi, to += 4;
    $S2 two = four.lo;
    if (live & 2) vstore2(two, 0, to), two = four.hi, to += 2;
    if (live & 1) *to = two.lo;
}

//: store_strided gpu
INLINE void @@(global $S *to, SIGNED stride, $T value, int live) { $each(0x# < live ? to[0x# * stride] = value.s# : 0); }

//: store_strided
INLINE void @@(global $S *to, SIGNED stride, $T value, int live) {
    $S lanes[$N];
    vstore$W(value, 0, lanes);
    if (live == $N) $each(to[0x# * (long)stride] = lanes[0x#]);
    else ROLLED for (int lane = 0; lane < live; lane++) to[lane * stride] = lanes[lane];
}

//: store_scattered gpu
INLINE void @@(global $S *to, INDEXES$W at, $T value, int live) { $each(0x# < live ? to[at.s#] = value.s# : 0); }

//: store_scattered
INLINE void @@(global $S *to, INDEXES$W at, $T value, int live) {
    if (ANY$N(at - LANES != at.s0)) $each(0x# < live ? to[at.s#] = value.s# : 0);
    else @store(to + at.s0, value, $N);
}

//: from_half
INLINE float$W @@(ushort$W bits) { return vload_half$W(0, (private half *)&bits); }

//: to_half
INLINE ushort$W @@($T value) {
    ushort$W bits;
    vstore_half$W_rte(value, 0, (private half *)&bits);
    return bits;
}

//: round_down_to_half
INLINE float$W @@($T value) {
    ushort$W bits;
    vstore_half$W_rtn(value, 0, (private half *)&bits);
    return @from_half(bits);
}

//: from_bfloat
INLINE float$W @@(ushort$W bits) { return as_float$W(convert_uint$W(bits) << 16); }

//: to_bfloat double
// An inexact float takes its odd neighbour, so that the value is rounded only once.
INLINE ushort$W @@($T value) {
    float$W near = convert_float$W(value);
    uint$W bits = as_uint$W(near), toward_zero = convert_int$W(fabs(convert_$T(near)) > fabs(value)) ? bits - 1 : bits;
    return @to_bfloat:float(as_float$W(convert_int$W(convert_$T(near) != value) ? toward_zero | 1 : bits));
}

//: to_bfloat
INLINE ushort$W @@($T value) {
    uint$W bits = as_uint$W(value);
    return convert_ushort$W((value != value ? bits | 0x400000 : bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
}

//: round_down_to_bfloat
INLINE $T @@($T value) { return as_$T((value < 0 ? as_$U(value) + 0xFFFF : as_$U(value)) & 0xFFFF0000); }
