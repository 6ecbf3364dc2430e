#define UNROLL 4

TYPE fold_lanes(VECTOR(TYPE) all) {
#if WIDTH == 1
    return all;
#else
#if WIDTH == 16
    PASTE(TYPE, 8) eight = COMBINE(all.lo, all.hi);
    PASTE(TYPE, 4) four = COMBINE(eight.lo, eight.hi);
#else
    PASTE(TYPE, 4) four = all;
#endif
    PASTE(TYPE, 2) two = COMBINE(four.lo, four.hi);
    return COMBINE(two.lo, two.hi);
#endif
}

// A unit is one segment of one row. On a GPU, 2^shift work-items share it.
KERNEL reduce_rows(global TYPE *out, INDEX units, INDEX per_item, INDEX segments, INDEX segment, INDEX length,
                   INDEX shift PARAMETERS) {
#if GPU
    local TYPE totals[GROUP];
    int own = get_local_id(0), sharers = 1 << shift, place = own & (sharers - 1);
    INDEX unit = get_global_id(0) >> shift;
    totals[own] = IDENTITY;
    if (unit < units) {
#else
    const int sharers = 1, place = 0;
    INDEX first = (INDEX)get_global_id(0) * per_item, last = min(first + per_item, units);
    for (INDEX unit = first; unit < last; unit++) {
#endif
        INDEX row = unit / segments, begin = (unit - row * segments) * segment, end = min(begin + segment, length);
        INDEX i = begin + place * WIDTH, step = sharers * WIDTH;
        LOCATE(row)
        VECTOR(TYPE) total = IDENTITY;
        for (; i + (UNROLL - 1) * step + WIDTH <= end; i += UNROLL * step) {
            VECTOR(TYPE) block = IDENTITY;
            for (int turn = 0; turn < UNROLL; turn++) {
                VECTOR(TYPE) value = VALUE(0, i + turn * step, WIDTH);
                block = turn == 0 ? value : COMBINE(block, value);
            }
            total = COMBINE(total, block);
        }
        for (; i < end; i += step) {
            int live = min(end - i, (INDEX)WIDTH);
            VECTOR(TYPE) value = VALUE(0, i, live);
#if WIDTH > 1
            value = PASTE(convert_, VECTOR(MASK))(LANE_NUMBERS < live) ? value : (VECTOR(TYPE))(IDENTITY);
#endif
            total = COMBINE(total, value);
        }
#if GPU
        totals[own] = fold_lanes(total);
    }
    for (int apart = sharers >> 1; apart > 0; apart >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (place < apart) totals[own] = COMBINE(totals[own], totals[own + apart]);
    }
    if (place == 0 && unit < units) out[unit] = totals[own];
#else
        out[unit] = fold_lanes(total);
    }
#endif
}
