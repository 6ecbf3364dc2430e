// Binary searches with no branch. A CPU's work-item runs several side by side, so that their reads overlap.
#define BATCH (GPU ? 1 : 16)
// NaN comes last.
#define LESS(a, b) (((a) < (b)) | (((b) != (b)) & ((a) == (a))))
#define GOES_BEFORE(value, query) (IS_RIGHT ? !LESS(query, value) : LESS(value, query))

KERNEL search_sorted(global long *restrict out, global const TYPE *restrict sorted, global const TYPE *restrict queries, INDEX length, INDEX count) {
    INDEX first = (INDEX)get_global_id(0) * (TURNS * BATCH);
    for (INDEX start = first; start < min(first + TURNS * BATCH, count); start += BATCH) {
        TYPE query[BATCH];
        INDEX base[BATCH];
        for (int lane = 0; lane < BATCH; lane++) query[lane] = queries[min(start + lane, count - 1)], base[lane] = 0;
        for (INDEX left = length; left > 1; left -= left >> 1) {
            for (int lane = 0; lane < BATCH; lane++) {
                TYPE value = sorted[base[lane] + (left >> 1) - 1];
                base[lane] += -(INDEX)GOES_BEFORE(value, query[lane]) & (left >> 1);
            }
        }
        for (int lane = 0; lane < BATCH; lane++) {
            TYPE value = sorted[base[lane]];
            if (start + lane < count) out[start + lane] = base[lane] + GOES_BEFORE(value, query[lane]);
        }
    }
}
