// One panel of a Cholesky factor, from `count` columns that the earlier panels have been subtracted from. Each group
// factors the square on top for itself, and solves ROWS further rows with it. Here matrices lie row by row.
KERNEL cholesky_panel(global TYPE *restrict factors, global const TYPE *restrict panels, INDEX n, INDEX first, INDEX count, INDEX strips) {
    INDEX matrix = (INDEX)get_group_id(0) / strips, begin = count + (INDEX)get_group_id(0) % strips * ROWS, rows = n - first;
    global const TYPE *panel = panels + matrix * rows * count;
    global TYPE *out = factors + (matrix * n + first) * n + first;
#if GPU
    // A work-item holds every 16th row and column. Columns are scaled only at the end, so a step needs one barrier.
#define EACH_PLACE(from) UNROLLED for (int b = from; b < PANEL / 16; b++) UNROLLED for (int a = b; a < (PANEL + ROWS) / 16; a++)
#define FIND_PLACE                                                                                                    \
    INDEX row = y + 16 * a + (16 * a < PANEL ? 0 : begin - PANEL), k = x + 16 * b;                                    \
    bool is_inside = k <= row && row < (16 * a < PANEL ? count : rows);
    local TYPE columns[2][PANEL + ROWS], pivots[PANEL];
    int x = get_local_id(0) % 16, y = get_local_id(0) / 16;
    TYPE own[PANEL / 16][(PANEL + ROWS) / 16];
    EACH_PLACE(0) {
        FIND_PLACE
        own[b][a] = is_inside ? panel[row * count + k] : 0;
    }
    UNROLLED for (int block = 0; block < PANEL / 16; block++) {
        for (int j = 16 * block; j < min(16 * block + 16, (int)count); j++) {
            local TYPE *column = columns[j % 2];
            if (x == j % 16) {
                UNROLLED for (int a = block; a < (PANEL + ROWS) / 16; a++) column[y + 16 * a] = own[block][a];
                if (y == x) pivots[j] = own[block][block];
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            TYPE inverse = 1 / column[j];
            EACH_PLACE(block) if (x + 16 * b > j) own[b][a] -= column[y + 16 * a] * (column[x + 16 * b] * inverse);
        }
    }
    EACH_PLACE(0) {
        FIND_PLACE
        if (is_inside && (begin == count || row >= count)) out[row * n + k] = own[b][a] * (1 / sqrt(pivots[k]));
    }
#else
    TYPE square[PANEL][PANEL], inverse[PANEL];
    for (int i = 0; i < count; i++) {
        for (int k = 0; k <= i; k++) {
            TYPE value = panel[i * count + k];
            for (int j = 0; j < k; j++) value -= square[i][j] * square[k][j];
            if (k == i) inverse[k] = 1 / sqrt(value);
            square[i][k] = value * inverse[k];
            if (begin == count) out[i * n + k] = square[i][k];
        }
    }
    // Eight rows at a time.
    for (INDEX row = begin, end = min(begin + ROWS, rows); row < end; row += 8) {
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
