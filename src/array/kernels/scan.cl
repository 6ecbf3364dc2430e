#if IS_HALF
#define RESULT half
#define GET(at) vload_half(at, values)
#define PUT(at, sum) vstore_half_rte(sum, at, out)
#else
#define RESULT TYPE
#define GET(at) (TYPE)values[at]
#define PUT(at, sum) out[at] = (sum)
#endif

// A unit is one segment of one row. `carried` holds the running sums of all but a row's last segment.
#define SCAN_PARAMETERS                                                                                               \
    global RESULT *restrict out, global const GIVEN *restrict values, global const TYPE *restrict carried,            \
        INDEX units, INDEX per_item, INDEX segments, INDEX length

#define FIND(unit)                                                                                                    \
    INDEX row = (unit) / segments, begin = ((unit) - row * segments) * SEGMENT, base = row * length + begin;          \
    int count = min(length - begin, (INDEX)SEGMENT);                                                                  \
    TYPE carry = begin == 0 ? 0 : carried[(unit) - row - 1];

#define STRIP (GPU ? 1 : 256)

// Here a unit is a segment of a strip of columns.
KERNEL scan_columns(SCAN_PARAMETERS, INDEX segment, INDEX columns, INDEX strips) {
    INDEX first = (INDEX)get_global_id(0) * per_item, last = min(first + per_item, units);
    for (INDEX unit = first; unit < last; unit++) {
        INDEX part = unit / strips, column = (unit - part * strips) * STRIP, row = part / segments;
        INDEX begin = (part - row * segments) * segment, end = min(begin + segment, length);
        int count = GPU ? 1 : min(columns - column, (INDEX)STRIP);
        TYPE carry[STRIP], running[STRIP];
        for (int i = 0; i < count; i++) running[i] = 0, carry[i] = begin == 0 ? 0 : carried[(part - row - 1) * columns + column + i];
#if GPU
#pragma unroll 8
#endif
        for (INDEX at = begin; at < end; at++) {
            long base = (row * length + at) * columns + column;
            for (int i = 0; i < count; i++) PUT(base + i, carry[i] + (running[i] += GET(base + i)));
        }
    }
}

KERNEL scan_by_item(SCAN_PARAMETERS) {
    INDEX first = (INDEX)get_global_id(0) * per_item, last = min(first + per_item, units);
    for (INDEX unit = first; unit < last; unit++) {
        FIND(unit)
        TYPE running = 0;
        for (int i = 0; i < count; i++) {
            running += GET(base + i);
            PUT(base + i, carry + running);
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
        own[turn] = at < count ? GET(base + at) : 0;
    }
    for (int turn = 0; turn < EACH; turn++) tile[PADDED(turn * GROUP + item)] = own[turn];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int turn = 0; turn < EACH; turn++) own[turn] = running += tile[PADDED(item * EACH + turn)];
    GROUP_SCAN(TYPE, space, running, before)
    for (int turn = 0; turn < EACH; turn++) tile[PADDED(item * EACH + turn)] = carry + (before + own[turn]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int turn = 0; turn < EACH; turn++) {
        int at = turn * GROUP + item;
        if (at < count) PUT(base + at, tile[PADDED(at)]);
    }
}
#endif
