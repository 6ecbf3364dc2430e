// A long row takes a radix sort: a pass for each byte of the key, and a work-group for each TILE of the row.
// Counts are laid out [row][digit][tile], so that their running sums tell where each tile's digits end.
#define DIGITS 256
#define UNROLLED _Pragma("unroll")
#define DIGIT(key) ((uint)(RANK(KEY, key) >> (8 * pass)) & 255)
#define IS_LAST (pass == passes - 1)
// The first pass reads values, and the last writes them or their positions.
#define KEY_AT(at) (pass == 0 ? (KEY)TO_KEY(KEY, keys[base + begin + (at)]) : keys[base + begin + (at)])
// All loads come first, so that they are in flight together. Places past the end sort last.
#define LOAD_KEYS(own)                                                                                                \
    UNROLLED for (int turn = 0; turn < TILE / GROUP; turn++)                                                          \
        own[turn] = turn * GROUP + item < count ? (keys + base + begin + item)[turn * GROUP] : ALL;                   \
    if (pass == 0) {                                                                                                  \
        UNROLLED for (int turn = 0; turn < TILE / GROUP; turn++)                                                      \
            own[turn] = turn * GROUP + item < count ? (KEY)TO_KEY(KEY, own[turn]) : ALL;                              \
    }
#define PUT_KEY(to, key) if (!IS_LAST || !POSITIONS) sorted[base + (to)] = IS_LAST ? (KEY)FROM_KEY(KEY, key) : (key);
#define COUNT_AT(digit) ((row * DIGITS + (digit)) * tiles + tile)
#define FIND_TILE                                                                                                     \
    INDEX row = (INDEX)get_group_id(0) / tiles, tile = (INDEX)get_group_id(0) - row * tiles, begin = tile * TILE;     \
    INDEX base = row * length;                                                                                        \
    const KEY flip = is_descending ? ALL : 0;                                                                         \
    int count = min(length - begin, (INDEX)TILE), item = get_local_id(0);

KERNEL count_digits(global uint *counts, global const KEY *keys, INDEX length, INDEX tiles, INDEX pass,
               INDEX passes, INDEX is_descending) {
    local uint tally[DIGITS];
    FIND_TILE
    for (int digit = item; digit < DIGITS; digit += GROUP) tally[digit] = 0;
#if GPU
    KEY own[TILE / GROUP];
    LOAD_KEYS(own)
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (int turn = 0; turn < TILE / GROUP; turn++)
        if (turn * GROUP + item < count) atomic_inc(tally + DIGIT(own[turn]));
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    for (int at = 0; at < count; at++) {
        KEY key = KEY_AT(at);
        tally[DIGIT(key)]++;
    }
#endif
    for (int digit = item; digit < DIGITS; digit += GROUP) counts[COUNT_AT(digit)] = tally[digit];
}

#define ORIGIN(at) (pass == 0 ? (uint)(begin + (at)) : origins[base + begin + (at)])
#define PUT_ORIGIN(to, origin)                                                                                        \
    if (IS_LAST) ((global long *)moved)[base + (to)] = origin;                                                        \
    else moved[base + (to)] = origin;

// Moves each key, and the position that it came from, to its place for this digit.
KERNEL scatter(global KEY *sorted, global uint *moved, global const KEY *keys, global const uint *origins,
               global const uint *counts, global const uint *ends, INDEX length, INDEX tiles, INDEX pass,
               INDEX passes, INDEX is_descending) {
    FIND_TILE
#if GPU
#define EACH (TILE / GROUP)
    // The tile is first sorted where it is, so that the writes come in runs. An entry is a digit above a position.
    local ulong storage[PADDED(TILE) * (sizeof(KEY) == 8 ? 2 : 1) / 2];
    local uint *entries = (local uint *)storage;
    local KEY *staged = (local KEY *)storage;
    local ushort tally[16 * GROUP + 16 * GROUP / 8];
    local uint space[SCAN_SPACE], shifts[DIGITS];
#define TALLY(at) tally[(at) + ((at) >> 4 << 1)]
    uint own[EACH], before;
    KEY own_keys[EACH];
    LOAD_KEYS(own_keys)
    uint in_tile = counts[COUNT_AT(item)], end = ends[COUNT_AT(item)];
    UNROLLED for (int turn = 0; turn < EACH; turn++) {
        int at = turn * GROUP + item;
        entries[PADDED(at)] = DIGIT(own_keys[turn]) << 16 | at;
    }
    GROUP_SCAN(uint, space, in_tile, before)
    shifts[item] = end - in_tile - before;

    for (int bit = 16; bit < 24; bit += 4) {
        ulong ranks = 0;
        for (int nibble = 0; nibble < 16; nibble++) TALLY(nibble * GROUP + item) = 0;
        UNROLLED for (int turn = 0; turn < EACH; turn++) {
            own[turn] = entries[PADDED(item * EACH + turn)];
            ranks |= (ulong)TALLY((own[turn] >> bit & 15) * GROUP + item)++ << (4 * turn);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        uint total = 0;
        for (int at = 0; at < 16; at++) total += TALLY(item * 16 + at);
        GROUP_SCAN(uint, space, total, before)
        for (int at = 0; at < 16; at++) {
            uint next = TALLY(item * 16 + at);
            TALLY(item * 16 + at) = before;
            before += next;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED for (int turn = 0; turn < EACH; turn++) {
            uint to = TALLY((own[turn] >> bit & 15) * GROUP + item) + (uint)(ranks >> (4 * turn) & 15);
            entries[PADDED(to)] = own[turn];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    UNROLLED for (int turn = 0; turn < EACH; turn++) own[turn] = entries[PADDED(turn * GROUP + item)];
    barrier(CLK_LOCAL_MEM_FENCE);
    // To read them again is quicker than to keep them in registers all this while.
    LOAD_KEYS(own_keys)
    UNROLLED for (int turn = 0; turn < EACH; turn++) staged[turn * GROUP + item] = own_keys[turn];
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (int turn = 0; turn < EACH; turn++) {
        uint at = turn * GROUP + item;
        KEY key = staged[own[turn] & 0xffff];
        if (at < count) PUT_KEY(shifts[own[turn] >> 16] + at, key)
    }
#if POSITIONS
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (int turn = 0; turn < EACH; turn++) entries[turn * GROUP + item] = ORIGIN(min(turn * GROUP + item, count - 1));
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (int turn = 0; turn < EACH; turn++) {
        uint at = turn * GROUP + item;
        if (at < count) {
            PUT_ORIGIN(shifts[own[turn] >> 16] + at, entries[own[turn] & 0xffff])
        }
    }
#endif
#else
    uint next[DIGITS];
    for (int digit = 0; digit < DIGITS; digit++) next[digit] = ends[COUNT_AT(digit)] - counts[COUNT_AT(digit)];
    for (int at = 0; at < count; at++) {
        KEY key = KEY_AT(at);
        uint to = next[DIGIT(key)]++;
        PUT_KEY(to, key)
#if POSITIONS
        PUT_ORIGIN(to, ORIGIN(at))
#endif
    }
#endif
}
