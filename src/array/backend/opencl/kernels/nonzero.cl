// A group takes one TILE of a mask, whose bytes are 0 or 1. Each of a GPU's work-items takes 16 of them.
#define FIND_TILE                                                                                                     \
    INDEX begin = (INDEX)get_group_id(0) * TILE;                                                                      \
    int count = min(size - begin, (INDEX)TILE), item = get_local_id(0);

#if GPU
// A bit for each of the work-item's bytes.
#define LOAD_BITS                                                                                                     \
    uint bits = 0;                                                                                                    \
    if (item * 16 + 16 <= count) {                                                                                    \
        uint4 nibbles = ((global const uint4 *)(mask + begin))[item] * 0x01020408u >> 24;                             \
        bits = nibbles.x | nibbles.y << 4 | nibbles.z << 8 | nibbles.w << 12;                                         \
    } else {                                                                                                          \
        for (int at = item * 16; at < count; at++) bits |= (uint)mask[begin + at] << (at & 15);                       \
    }                                                                                                                 \
    local uint space[SCAN_SPACE];                                                                                     \
    uint own = popcount(bits), before;                                                                                \
    GROUP_SCAN(uint, space, own, before)
#endif

KERNEL count_true(global uint *restrict counts, global const uchar *restrict mask, INDEX size) {
    FIND_TILE
#if GPU
    LOAD_BITS
    if (item == GROUP - 1) counts[get_group_id(0)] = before + own;
#else
    uint total = 0;
    for (int at = 0; at < count; at++) total += mask[begin + at];
    counts[get_group_id(0)] = total;
#endif
}

// `ends` holds the running counts.
KERNEL list_true(global INDEX *restrict positions, global const uchar *restrict mask, global const long *restrict ends, INDEX size) {
    FIND_TILE
    INDEX first = begin == 0 ? 0 : ends[get_group_id(0) - 1];
    int found = ends[get_group_id(0)] - first;
#if GPU
    local ushort staged[TILE];
    LOAD_BITS
    for (int bit = 0; bit < 16; bit++)
        if (bits >> bit & 1) staged[before++] = item * 16 + bit;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int at = item; at < found; at += GROUP) positions[first + at] = begin + staged[at];
#else
    // Every position is written, and the next one overwrites it unless it was true. A branch would be mispredicted.
    for (int at = 0, next = 0; next < found; next += mask[begin + at++]) {
        while (at + 8 <= count && ((global const ulong *)(mask + begin))[at >> 3] == 0) at = (at | 7) + 1;
        positions[first + next] = begin + at;
    }
#endif
}
