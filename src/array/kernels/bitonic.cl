// Short rows go through a bitonic network, in fast memory. All its comparisons point upwards, so the padding after a
// row never moves. A round takes four places through two of the network's steps. Tags are the positions, and make
// the order stable.
#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW(a, b)
#define TAGGED (GPU || POSITIONS)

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
#endif

#if TAGGED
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

// A group sorts `per_group` rows, each padded to 2^shift, and writes the first `keep` results of each.
KERNEL sort_rows(global RESULT *restrict out, global const BITS *restrict values, INDEX rows, INDEX per_group,
                 INDEX length, INDEX shift, INDEX keep, INDEX is_descending) {
    const KEY flip = is_descending ? ALL : 0;
    const int padded = 1 << shift;
    const INDEX first = (INDEX)get_group_id(0) * per_group;
    const int count = min(rows - first, per_group);
    values += first * length, out += first * keep;
#if GPU
    local KEY keys[AT(TILE)];
    local ushort tags[AT(TILE)];
    const int places = count << shift, quads = places / 4;
#pragma unroll 4
    for (int place = get_local_id(0); place < places; place += GROUP) {
        int at = place & (padded - 1);
        KEY key = values[(place >> shift) * length + min(at, (int)length - 1)];
        key = TO_KEY(KEY, key);
        keys[AT(place)] = at < length ? RANK(KEY, key) : ALL, tags[AT(place)] = at;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    NETWORK(barrier(CLK_LOCAL_MEM_FENCE))
#pragma unroll 4
    for (int place = get_local_id(0); place < places; place += GROUP) {
        int row = place >> shift, at = place & (padded - 1), tag = tags[AT(place)];
        if (at < keep) out[row * keep + at] = POSITIONS ? tag : values[row * length + tag];
    }
#else
    KEYS keys[TILE], tags[POSITIONS ? TILE : 1];
    KEY *results = (KEY *)(POSITIONS ? tags : keys);
    const int quads = padded / 4;
    for (int row = 0; row < count; row += LANES, values += LANES * length, out += LANES * keep) {
        const int live = min(count - row, LANES);
        for (int at = 0; at < length; at++) {
#define VALUE(lane) values[min(lane, live - 1) * length + at]
#if LANES == 8
            KEYS key = (KEYS)(VALUE(0), VALUE(1), VALUE(2), VALUE(3), VALUE(4), VALUE(5), VALUE(6), VALUE(7));
#else
            KEYS key = VALUE(0);
#endif
            key = TO_KEY(KEYS, key);
            keys[at] = POSITIONS ? RANK(KEYS, key) : key;
            if (POSITIONS) tags[at] = at;
        }
        for (int at = length; at < padded; at++) {
            keys[at] = ALL;
            if (POSITIONS) tags[at] = at;
        }
        NETWORK()
        KEYS lesser = 0, zeros = 0;
        for (int at = 0; at < length && !POSITIONS; at++) {
            lesser += keys[at] < (KEYS)(SIGN - 1) ? (KEYS)1 : (KEYS)0;
            zeros |= keys[at] == (KEYS)(SIGN - 1) ? (KEYS)1 : keys[at] == (KEYS)SIGN ? (KEYS)2 : (KEYS)0;
            keys[at] = FROM_KEY(KEYS, keys[at]);
        }
        for (int lane = 0; lane < live; lane++) {
            for (int at = 0; at < keep; at++) out[lane * keep + at] = results[at * LANES + lane];
#if defined(INFINITE) && !POSITIONS
            // With no tags, zeros of both signs have to be put back in the order that they came in.
            if (((KEY *)&zeros)[lane] != 3) continue;
            for (int at = 0, to = ((KEY *)&lesser)[lane]; at < length; at++)
                if ((values[lane * length + at] & (ALL >> 1)) == 0) out[lane * keep + to++] = values[lane * length + at];
#endif
        }
    }
#endif
}
