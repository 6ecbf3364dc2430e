#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW(a, b)
#define VECTOR PASTE(TYPE, 16)
#define VECTORS (COLUMNS / 16)

// A work-item keeps one ROWS by COLUMNS tile in registers. Neighbours share a panel of b, which stays in cache.
KERNEL multiply(global TYPE *restrict out, global const TYPE *restrict a, global const VECTOR *restrict b, INDEX rows,
                INDEX columns, INDEX depth, INDEX down, INDEX across, INDEX a_panels, INDEX b_panels) {
    INDEX unit = get_global_id(0), y = unit % down, x = unit / down % across, matrix = unit / down / across;
    a += (matrix * a_panels + y) * depth * ROWS;
    b += (matrix * b_panels + x) * depth * VECTORS;
    VECTOR sums[ROWS * VECTORS];
#pragma unroll
    for (int at = 0; at < ROWS * VECTORS; at++) sums[at] = 0;
    for (INDEX k = 0; k < depth; k++, a += ROWS, b += VECTORS) {
#pragma unroll
        for (int at = 0; at < ROWS * VECTORS; at++) sums[at] += a[at / VECTORS] * b[at % VECTORS];
    }
    TYPE tile[ROWS * COLUMNS];
#pragma unroll
    for (int at = 0; at < ROWS * VECTORS; at++) vstore16(sums[at], at, tile);
    out += (matrix * rows + y * ROWS) * columns + x * COLUMNS;
    int height = min(rows - y * ROWS, (INDEX)ROWS), width = min(columns - x * COLUMNS, (INDEX)COLUMNS);
    for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++) out[row * columns + column] = tile[row * COLUMNS + column];
}
