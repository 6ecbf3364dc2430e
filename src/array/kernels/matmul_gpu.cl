#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW(a, b)
#define QUAD PASTE(TYPE, 4)
// The depth that goes through local memory at once.
#ifndef SLAB
#define SLAB (ROWS == 128 ? 8 : 16)
#endif
// A work-item's share of the tile is QUADS_DOWN by QUADS_ACROSS blocks of 4 by 4, each 64 from the next.
#define QUADS_DOWN (ROWS / 64)
#define QUADS_ACROSS (COLUMNS / 64)
#define A_LOADS (SLAB * ROWS / 4 / GROUP)
#define B_LOADS (SLAB * COLUMNS / 4 / GROUP)
// Tiles go in bands of this many rows, so that those running together share panels in the cache.
#define BAND 8
#define UNROLLED _Pragma("unroll") for

// A work-group computes one ROWS by COLUMNS tile. It fetches the next slab while it multiplies the present one.
KERNEL multiply(global TYPE *restrict out, global const QUAD *restrict a, global const QUAD *restrict b, INDEX rows,
                INDEX columns, INDEX depth, INDEX down, INDEX across, INDEX a_panels, INDEX b_panels) {
    local QUAD a_slabs[2][SLAB * ROWS / 4], b_slabs[2][SLAB * COLUMNS / 4];
    INDEX matrix = (INDEX)get_group_id(0) / (down * across), tile = (INDEX)get_group_id(0) % (down * across);
    INDEX band = tile / (BAND * across), in_band = tile % (BAND * across), height = min(down - band * BAND, (INDEX)BAND);
    INDEX y = band * BAND + in_band % height, x = in_band / height;
    // Each 32 work-items form a block of 4 by 8, which reads the fewest different values.
    int item = get_local_id(0), item_y = (item >> 6 << 2) + (item >> 3 & 3), item_x = (item >> 2 & 8) + (item & 7);
    a += (matrix * a_panels + y) * depth * (ROWS / 4) + item;
    b += (matrix * b_panels + x) * depth * (COLUMNS / 4) + item;

    QUAD sums[QUADS_DOWN * 4][QUADS_ACROSS], a_next[A_LOADS], b_next[B_LOADS];
    UNROLLED (int row = 0; row < QUADS_DOWN * 4; row++)
        UNROLLED (int j = 0; j < QUADS_ACROSS; j++) sums[row][j] = 0;
    UNROLLED (int load = 0; load < A_LOADS; load++) a_slabs[0][load * GROUP + item] = a[load * GROUP];
    UNROLLED (int load = 0; load < B_LOADS; load++) b_slabs[0][load * GROUP + item] = b[load * GROUP];

    int slabs = depth / SLAB;
    for (int slab = 0; slab < slabs; slab++) {
        int side = slab & 1, advance = slab + 1 < slabs;
        barrier(CLK_LOCAL_MEM_FENCE);
        a += advance * A_LOADS * GROUP;
        b += advance * B_LOADS * GROUP;
        UNROLLED (int load = 0; load < A_LOADS; load++) a_next[load] = a[load * GROUP];
        UNROLLED (int load = 0; load < B_LOADS; load++) b_next[load] = b[load * GROUP];
        UNROLLED (int k = 0; k < SLAB; k++) {
            QUAD left[QUADS_DOWN], right[QUADS_ACROSS];
            UNROLLED (int i = 0; i < QUADS_DOWN; i++) left[i] = a_slabs[side][k * (ROWS / 4) + i * 16 + item_y];
            UNROLLED (int j = 0; j < QUADS_ACROSS; j++) right[j] = b_slabs[side][k * (COLUMNS / 4) + j * 16 + item_x];
            UNROLLED (int i = 0; i < QUADS_DOWN; i++) {
                UNROLLED (int j = 0; j < QUADS_ACROSS; j++) {
                    sums[i * 4 + 0][j] += left[i].x * right[j];
                    sums[i * 4 + 1][j] += left[i].y * right[j];
                    sums[i * 4 + 2][j] += left[i].z * right[j];
                    sums[i * 4 + 3][j] += left[i].w * right[j];
                }
            }
        }
        UNROLLED (int load = 0; load < A_LOADS; load++) a_slabs[side ^ 1][load * GROUP + item] = a_next[load];
        UNROLLED (int load = 0; load < B_LOADS; load++) b_slabs[side ^ 1][load * GROUP + item] = b_next[load];
    }

    UNROLLED (int own = 0; own < QUADS_DOWN * 4; own++) {
        UNROLLED (int j = 0; j < QUADS_ACROSS; j++) {
            INDEX row = y * ROWS + own / 4 * 64 + item_y * 4 + own % 4, column = x * COLUMNS + j * 64 + item_x * 4;
            if (row >= rows || column >= columns) continue;
            global TYPE *to = out + ((matrix * rows + row) * columns + column);
            if (columns % 4 == 0) {
                *(global QUAD *)to = sums[own][j];
            } else {
                to[0] = sums[own][j].x;
                if (column + 1 < columns) to[1] = sums[own][j].y;
                if (column + 2 < columns) to[2] = sums[own][j].z;
                if (column + 3 < columns) to[3] = sums[own][j].w;
            }
        }
    }
}
