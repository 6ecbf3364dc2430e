#define BLOCK 8
#define VECTORS (STRIP / WIDTH)

// A unit is a STRIP of columns over one part of the depth. A GPU's parts interleave, so that neighbouring
// work-items read neighbouring memory even when the columns are few.
KERNEL reduce_columns(global TYPE *out, INDEX units, INDEX per_item, INDEX parts, INDEX strips, INDEX depth,
                      INDEX columns PARAMETERS) {
    INDEX first = (INDEX)get_global_id(0) * per_item, last = min(first + per_item, units);
    for (INDEX unit = first; unit < last; unit++) {
        INDEX out_row = unit / strips, row = out_row / parts, part = out_row - row * parts;
        INDEX begin = (unit - out_row * strips) * STRIP;
        INDEX step = GPU ? parts : 1, end = GPU ? depth : min((part + 1) * PART, depth);
        int vectors = GPU ? 1 : (min(columns - begin, (INDEX)STRIP) + WIDTH - 1) / WIDTH;
        LOCATE(row)
        VECTOR(TYPE) totals[VECTORS];
        for (int v = 0; v < vectors; v++) totals[v] = IDENTITY;
        for (INDEX mid = GPU ? part : part * PART; mid < end; mid += BLOCK * step) {
            for (int v = 0; v < vectors; v++) {
                INDEX i = begin + v * WIDTH;
                int live = GPU ? WIDTH : min(columns - i, (INDEX)WIDTH);
                VECTOR(TYPE) block = IDENTITY;
                if (live == WIDTH && mid + (BLOCK - 1) * step < end) {
                    for (int turn = 0; turn < BLOCK; turn++) {
                        VECTOR(TYPE) value = VALUE(mid + turn * step, i, WIDTH);
                        block = COMBINE(block, value);
                    }
                } else {
                    for (INDEX at = mid; at < min(end, mid + BLOCK * step); at += step) {
                        VECTOR(TYPE) value = VALUE(at, i, live);
                        block = COMBINE(block, value);
                    }
                }
                totals[v] = COMBINE(totals[v], block);
            }
        }
        for (int v = 0; v < vectors; v++) {
            INDEX i = begin + v * WIDTH;
            int live = GPU ? WIDTH : min(columns - i, (INDEX)WIDTH);
            STORE_LANES(TYPE, out + (out_row * columns + i), totals[v], live);
        }
    }
}
