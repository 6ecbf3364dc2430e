// Short rows go through a bitonic network, in fast memory. All its comparisons point upwards, so the padding after a
// row never moves. A round takes four places through two of the network's steps. Tags are the positions, and make
// the order stable.
#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW(a, b)

#if GPU
// Gaps let work-items that are four places apart use different banks.
#define AT(place) ((place) + ((place) >> 5))
#define KEYS KEY
#define TAGS uint
#else
// A CPU sorts LANES rows side by side.
#define AT(place) (place)
#define KEYS PASTE(KEY, SUFFIX)
#define TAGS KEYS
#if LANES == 8
#define EACH_LANE(F) (KEYS)(F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7))
#else
#define EACH_LANE(F) (KEYS)F(0)
#endif
#endif

#if POSITIONS
#define FETCH(n) KEYS k##n = keys[AT(i##n)]; TAGS t##n = tags[AT(i##n)];
#define RETURN(n) keys[AT(i##n)] = k##n, tags[AT(i##n)] = t##n;
#define IS_AFTER(a, b) (k##a > k##b) | ((k##a == k##b) & (t##a > t##b))
#define ORDER(a, b) { TAGS t = IS_AFTER(a, b) ? t##b : t##a; t##b ^= t ^ t##a, t##a = t; ORDER_KEYS(a, b) }
#else
#define FETCH(n) KEYS k##n = keys[AT(i##n)];
#define RETURN(n) keys[AT(i##n)] = k##n;
#define ORDER ORDER_KEYS
#endif
#define ORDER_KEYS(a, b) { KEYS k = min(k##a, k##b); k##b = max(k##a, k##b), k##a = k; }

#define ROUND(is_mirrored)                                                                                            \
    for (int quad = get_local_id(0); quad < quads; quad += GROUP) {                                                   \
        int low = quad & (apart - 1), i0 = 4 * (quad - low) + low, i1 = i0 + apart;                                   \
        int i2 = is_mirrored ? i0 + 3 * apart - 1 - 2 * low : i1 + apart, i3 = i2 + apart;                            \
        if ((i1 & (padded - 1)) >= length) continue;                                                                  \
        FETCH(0) FETCH(1) FETCH(2) FETCH(3)                                                                           \
        if (is_mirrored && size == 4) { ORDER(0, 1) ORDER(2, 3) }                                                     \
        if (is_mirrored) { ORDER(0, 3) ORDER(1, 2) } else { ORDER(0, 2) ORDER(1, 3) }                                 \
        ORDER(0, 1) ORDER(2, 3)                                                                                       \
        RETURN(0) RETURN(1) RETURN(2) RETURN(3)                                                                       \
    }

#define NETWORK(WAIT)                                                                                                 \
    for (int size = 4; size <= padded; size *= 2) {                                                                   \
        for (int stride = size / 2; stride > 0; stride /= 4) {                                                        \
            int apart = max(stride / 2, 1);                                                                           \
            if (stride == size / 2) ROUND(1) else ROUND(0)                                                            \
            WAIT;                                                                                                     \
        }                                                                                                             \
    }

// A row's places are its own positions; or, with `listed` chunks of 2^chunk_shift, those and then the row's last few.
#define POSITION(row, at)                                                                                             \
    ((at) >> chunk_shift < listed ? (uint)chunks[(row) * listed + ((at) >> chunk_shift)] << chunk_shift               \
                                        | ((at) & ((1 << chunk_shift) - 1))                                           \
                                  : (uint)((at) + pitch - length))

// A group sorts `per_group` rows, each padded to 2^shift, and writes the first `keep` results of each. `wanted` is 1
// for the values, 2 for their positions and 3 for both.
KERNEL sort_rows(global BITS *sorted, global long *positions, global const BITS *restrict values,
                 global const long *chunks, INDEX rows, INDEX per_group, INDEX pitch, INDEX length, INDEX shift,
                 INDEX listed, INDEX chunk_shift, INDEX keep, INDEX is_descending, INDEX wanted) {
    const KEY flip = is_descending ? ALL : 0;
    const int padded = 1 << shift;
    const INDEX first = (INDEX)get_group_id(0) * per_group, end = min(first + per_group, rows);
#if GPU
    local KEY keys[AT(TILE)];
    local uint tags[AT(TILE)];
    const int places = (end - first) << shift, quads = places / 4;
#pragma unroll 4
    for (int place = get_local_id(0); place < places; place += GROUP) {
        INDEX row = first + (place >> shift), at = place & (padded - 1);
        uint tag = POSITION(row, min(at, length - 1));
        KEY key = values[row * pitch + tag];
        key = TO_KEY(KEY, key);
        keys[AT(place)] = at < length ? RANK(KEY, key) : ALL, tags[AT(place)] = at < length ? tag : UINT_MAX;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    NETWORK(barrier(CLK_LOCAL_MEM_FENCE))
#pragma unroll 4
    for (int place = get_local_id(0); place < places; place += GROUP) {
        INDEX row = first + (place >> shift), at = place & (padded - 1);
        uint tag = tags[AT(place)];
        if (at < keep && wanted & 1) sorted[row * keep + at] = values[row * pitch + tag];
        if (at < keep && wanted & 2) positions[row * keep + at] = tag;
    }
#else
    KEYS keys[TILE], tags[POSITIONS ? TILE : 1];
    KEY *results = (KEY *)(POSITIONS ? tags : keys);
    const int quads = padded / 4;
    for (INDEX row = first; row < end; row += LANES) {
        const int live = min(end - row, (INDEX)LANES);
        for (int at = 0; at < length; at++) {
#define ROW(lane) (row + min(lane, live - 1))
#define PLACE(lane) POSITION(ROW(lane), at)
#define VALUE(lane) values[ROW(lane) * pitch + (INDEX)((KEY *)&tag)[lane]]
            KEYS tag = POSITIONS && listed ? EACH_LANE(PLACE) : (KEYS)at, key = EACH_LANE(VALUE);
            key = TO_KEY(KEYS, key);
            keys[at] = POSITIONS ? RANK(KEYS, key) : key;
            if (POSITIONS) tags[at] = tag;
        }
        for (int at = length; at < padded; at++) {
            keys[at] = ALL;
            if (POSITIONS) tags[at] = UINT_MAX;
        }
        NETWORK()
        KEYS lesser = 0, zeros = 0;
        for (int at = 0; at < length && !POSITIONS; at++) {
            lesser += keys[at] < (KEYS)(SIGN - 1) ? (KEYS)1 : (KEYS)0;
            zeros |= keys[at] == (KEYS)(SIGN - 1) ? (KEYS)1 : keys[at] == (KEYS)SIGN ? (KEYS)2 : (KEYS)0;
            keys[at] = FROM_KEY(KEYS, keys[at]);
        }
        for (int lane = 0; lane < live; lane++) {
            global const BITS *from = values + (row + lane) * pitch;
            global BITS *to = sorted + (row + lane) * keep;
            for (int at = 0; at < keep && (!POSITIONS || wanted & 1); at++)
                to[at] = POSITIONS ? from[results[at * LANES + lane]] : results[at * LANES + lane];
            for (int at = 0; at < keep && POSITIONS; at++) positions[(row + lane) * keep + at] = results[at * LANES + lane];
#if defined(INFINITE) && !POSITIONS
            // With no tags, zeros of both signs have to be put back in the order that they came in.
            if (((KEY *)&zeros)[lane] != 3) continue;
            to += ((KEY *)&lesser)[lane];
            for (int at = 0; at < length; at++)
                if ((from[at] & (ALL >> 1)) == 0) *to++ = from[at];
#endif
        }
    }
#endif
}
