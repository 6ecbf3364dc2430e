// A unit is one SEGMENT of one row. `carried` holds the running sums of the segments' totals.
#define SCAN_PARAMETERS                                                                                               \
    global TYPE *restrict out, global const TYPE *restrict values, global const TYPE *restrict carried, INDEX units,  \
        INDEX per_item, INDEX segments, INDEX length

#define FIND(unit)                                                                                                    \
    INDEX row = (unit) / segments, begin = ((unit) - row * segments) * SEGMENT, base = row * length + begin;          \
    int count = min(length - begin, (INDEX)SEGMENT);                                                                  \
    TYPE carry = begin == 0 ? 0 : carried[(unit) - 1];

KERNEL scan_by_item(SCAN_PARAMETERS) {
    INDEX first = (INDEX)get_global_id(0) * per_item, last = min(first + per_item, units);
    for (INDEX unit = first; unit < last; unit++) {
        FIND(unit)
        TYPE running = 0;
        for (int i = 0; i < count; i++) {
            running += values[base + i];
            out[base + i] = carry + running;
        }
    }
}

#if GPU
#define EACH (SEGMENT / GROUP)

KERNEL scan_by_group(SCAN_PARAMETERS) {
    local TYPE tile[PADDED(SEGMENT)], space[SCAN_SPACE];
    int item = get_local_id(0);
    FIND((INDEX)get_group_id(0))
    TYPE own[EACH], running = 0, before;
    for (int turn = 0; turn < EACH; turn++) {
        int at = turn * GROUP + item;
        own[turn] = at < count ? values[base + at] : 0;
    }
    for (int turn = 0; turn < EACH; turn++) tile[PADDED(turn * GROUP + item)] = own[turn];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int turn = 0; turn < EACH; turn++) own[turn] = running += tile[PADDED(item * EACH + turn)];
    GROUP_SCAN(TYPE, space, running, before)
    for (int turn = 0; turn < EACH; turn++) tile[PADDED(item * EACH + turn)] = carry + (before + own[turn]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int turn = 0; turn < EACH; turn++) {
        int at = turn * GROUP + item;
        if (at < count) out[base + at] = tile[PADDED(at)];
    }
}
#endif
