// One panel of a Cholesky factor, from `count` columns that the earlier panels have been subtracted from. Each group
// factors the square on top for itself, and then solves ROWS rows with it. Here matrices lie row by row.
#define PANEL 32
#define ROWS (GPU ? GROUP : 128)

KERNEL cholesky_panel(global TYPE *restrict factors, global const TYPE *restrict panels, INDEX n, INDEX first, INDEX count, INDEX strips) {
    INDEX matrix = (INDEX)get_group_id(0) / strips, begin = (INDEX)get_group_id(0) % strips * ROWS, rows = n - first;
    global const TYPE *panel = panels + matrix * rows * count;
    global TYPE *out = factors + (matrix * n + first) * n + first;
    int item = get_local_id(0);
#if GPU
    // Its columns are scaled only at the end, so that a step reads none that it writes.
    local TYPE square[PANEL][PANEL + 1], inverse[PANEL];
#define EACH_PLACE UNROLLED for (int i = item / PANEL, k = item % PANEL; i < PANEL; i += GROUP / PANEL)
    EACH_PLACE square[i][k] = i < count && k <= i ? panel[i * count + k] : i == k;
    for (int j = 0; j < count; j++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        TYPE ratio = square[item % PANEL][j] / square[j][j];
        EACH_PLACE if (k > j && i >= k && i < count) square[i][k] -= square[i][j] * ratio;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < PANEL) inverse[item] = 1 / sqrt(square[item][item]);
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_PLACE {
        square[i][k] *= inverse[k];
        if (begin == 0 && i < count && k <= i) out[i * n + k] = square[i][k];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    INDEX row = begin + item;
    if (row < count || row >= rows) return;
    TYPE x[PANEL];
    UNROLLED for (int k = 0; k < PANEL; k++) x[k] = panel[row * PANEL + k];
    UNROLLED for (int k = 0; k < PANEL; k++) {
        UNROLLED for (int j = 0; j < k; j++) x[k] -= x[j] * square[k][j];
        x[k] *= inverse[k];
    }
    UNROLLED for (int k = 0; k < PANEL; k++) out[row * n + k] = x[k];
#else
    TYPE square[PANEL][PANEL], inverse[PANEL];
    for (int i = 0; i < count; i++) {
        for (int k = 0; k <= i; k++) {
            TYPE value = panel[i * count + k];
            for (int j = 0; j < k; j++) value -= square[i][j] * square[k][j];
            if (k == i) inverse[k] = 1 / sqrt(value);
            square[i][k] = value * inverse[k];
            if (begin == 0) out[i * n + k] = square[i][k];
        }
    }
    // Eight rows at a time.
    for (INDEX row = max(begin, count), end = min(begin + ROWS, rows); row < end; row += 8) {
        TYPE x[PANEL][8];
        for (int k = 0; k < PANEL; k++) {
            TYPE value[8];
            UNROLLED for (int i = 0; i < 8; i++) value[i] = panel[min(row + i, end - 1) * PANEL + k];
            for (int j = 0; j < k; j++) {
                UNROLLED for (int i = 0; i < 8; i++) value[i] -= x[j][i] * square[k][j];
            }
            UNROLLED for (int i = 0; i < 8; i++) out[min(row + i, end - 1) * n + k] = x[k][i] = value[i] * inverse[k];
        }
    }
#endif
}
