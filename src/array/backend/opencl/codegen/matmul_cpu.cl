// A CPU's matmul. Its x is N, y is M, and z is the batch. `matmul.rs` defines the sizes.
// A panel is the columns of B that are multiplied at once, and a strip is the rows of A that are copied at once.

#define PANEL (16 * VECTORS)
#define A_PITCH (MAX_K_TILE + 16)
#define A_AT(row, k) (A_K_MAJOR ? (row) * A_PITCH + (k) : (k) * STRIP + (row))
#define B_AT(vector, k) (((vector) / VECTORS * k_tile + (k)) * VECTORS + (vector) % VECTORS)
#define LIVE(from, end) min((end) - (from), (INDEX)16)

// Transposes a square of 16 vectors.
INLINE void transpose(WORKS *lines) {
    ROLLED for (int round = 0; round < 4; round++) {
        WORKS next[16];
        UNROLLED for (int pair = 0; pair < 8; pair++) {
            next[pair] = (WORKS)(lines[2 * pair].even, lines[2 * pair + 1].even);
            next[pair + 8] = (WORKS)(lines[2 * pair].odd, lines[2 * pair + 1].odd);
        }
        UNROLLED for (int line = 0; line < 16; line++) lines[line] = next[line];
    }
}

// Copies one K tile of B into panels. An incomplete last panel is filled up with copies of its last vector.
INLINE void copy_columns(PARAMETERS, local WORKS *b, INDEX begin, INDEX end, INDEX from, INDEX k_count, INDEX z) {
    UNBUNDLE
    const INDEX vectors = (end - begin + PANEL - 1) / PANEL * VECTORS, last = (end - 1) & ~(INDEX)15;
#if B_K_MAJOR
    ROLLED for (INDEX vector = 0; vector < vectors; vector++)
        ROLLED for (INDEX k = 0; k < k_count; k += 16) {
            WORKS lines[16];
            ROLLED for (int line = 0; line < 16; line++) {
                const INDEX x = begin + 16 * vector + line;
                lines[line] = read_B(ARGUMENTS, from + k, min(x, end - 1), z, LIVE(k, k_count));
#if B_DIRECT
                PREFETCH(find_B(ARGUMENTS, from + k, min(x + 16, end - 1), z, 16));
#endif
            }
            transpose(lines);
            UNROLLED for (int line = 0; line < 16; line++) b[B_AT(vector, k) + line * VECTORS] = lines[line];
        }
#else
    // Whole vectors are read along memory. For others, what depends on the column is worked out once.
    ROLLED for (INDEX outer = 0; outer < (B_PACKED ? k_count : vectors); outer++)
        ROLLED for (INDEX inner = 0; inner < (B_PACKED ? vectors : k_count); inner++) {
            const INDEX k = B_PACKED ? outer : inner, vector = B_PACKED ? inner : outer, x = min(begin + 16 * vector, last);
            b[B_AT(vector, k)] = read_B(ARGUMENTS, x, from + k, z, LIVE(x, end));
#if B_DIRECT
            PREFETCH(find_B(ARGUMENTS, x, from + min(k + 4, k_count - 1), z, 16));
#endif
        }
#endif
}

// Copies one K tile of a strip of A.
INLINE void copy_rows(PARAMETERS, local WORK *a, INDEX begin, INDEX end, INDEX from, INDEX k_count, INDEX z) {
    const INDEX rows = (end - begin + HEIGHT - 1) / HEIGHT * HEIGHT;
    ROLLED for (INDEX row = 0; row < rows; row += A_K_MAJOR ? 1 : 16) {
        const INDEX y = min(begin + row, (end - 1) & ~(INDEX)(A_K_MAJOR ? 0 : 15));
        ROLLED for (INDEX k = 0; k < k_count; k += A_K_MAJOR ? 16 : 1)
            *(local WORKS *)(a + A_AT(row, k)) =
                read_A(ARGUMENTS, A_K_MAJOR ? from + k : y, A_K_MAJOR ? y : from + k, z, A_K_MAJOR ? LIVE(k, k_count) : LIVE(y, end));
    }
}

#define STEP                                                                                                          \
    UNROLLED for (int at = 0; at < HEIGHT * VECTORS; at++)                                                            \
        sums[at] += SUMMAND(a[A_AT(at / VECTORS, 0)], b[at % VECTORS]);                                               \
    a += A_AT(0, 1), b += VECTORS;

// Multiplies HEIGHT rows by one panel in registers. It stores the sums in `c`, or with `adds` it adds them to `c`.
INLINE void multiply(PARAMETERS, local SUMS *c, INDEX pitch, local const WORK *a, local const WORKS *b, INDEX y, INDEX from,
                     INDEX k_count, INDEX z, bool adds) {
#pragma OPENCL FP_CONTRACT ON
    UNBUNDLE
    WORKS sums[HEIGHT * VECTORS];
    UNROLLED for (int at = 0; at < HEIGHT * VECTORS; at++) sums[at] = 0;
#if STREAMS_ROWS
    // Rows that meet only one panel take as long to fetch as to multiply, so the next strip is prefetched meanwhile.
    ROLLED for (INDEX row = 0, k = 0; row < HEIGHT; row++) {
        global const A_STORED *ahead = find_A(ARGUMENTS, from, min(y + STRIP + row, length_y - 1), z, 16);
        ROLLED for (; k < k_count * (row + 1) / HEIGHT; k++, ahead += HEIGHT) {
            PREFETCH(ahead);
            STEP
        }
    }
#else
    ROLLED for (INDEX k = 0; k < k_count; k++) { STEP }
#endif
    UNROLLED for (int row = 0; row < HEIGHT; row++, c += pitch)
        UNROLLED for (int vector = 0; vector < VECTORS; vector++)
            c[vector] = TO_SUMS(sums[row * VECTORS + vector]) + (adds ? c[vector] : (SUMS)0);
}

// A work-item computes a block of the result, from copies of its operands that stay in the cache.
KERNEL fused(KERNEL_PARAMETERS) {
    UNBUNDLE
    local uint16 space[SPACE / 64] __attribute__((aligned(128)));
    local WORK *a = (local WORK *)space;
    local WORKS *b = (local WORKS *)(a + STRIP * A_PITCH);
    local SUMS *block = (local SUMS *)(b + span_x / 16 * k_tile);
    const INDEX tile = first_group + get_group_id(0), tiles = tiles_x * tiles_y;
    const INDEX part = tile / tiles % parts, pitch = span_x / 16 + 1;
    const INDEX begin_x = tile / tiles_y % tiles_x * span_x, end_x = min(begin_x + span_x, length_x);
    const INDEX begin_y = tile % tiles_y * span_y, end_y = min(begin_y + span_y, length_y);
    const INDEX begin_z = tile / tiles / parts * span_z, end_z = min(begin_z + span_z, length_z);
    const INDEX begin_k = part * span_k, end_k = min(begin_k + span_k, length_k);
    ROLLED for (INDEX z = begin_z; z < end_z; z++)
        ROLLED for (INDEX from = begin_k; from < end_k; from += k_tile) {
            const INDEX k_count = min(end_k - from, k_tile);
            copy_columns(ARGUMENTS, b, begin_x, end_x, from, k_count, z);
            ROLLED for (INDEX top = begin_y; top < end_y; top += STRIP) {
                // With only one K tile, no sums are needed after their strip.
                local SUMS *c = block + (length_k > k_tile ? top - begin_y : 0) * pitch;
                const INDEX rows = min(end_y - top, (INDEX)STRIP);
                copy_rows(ARGUMENTS, a, top, top + rows, from, k_count, z);
                ROLLED for (INDEX vector = 0; begin_x + 16 * vector < end_x; vector += VECTORS)
                    ROLLED for (INDEX row = 0; row < rows; row += HEIGHT)
                        multiply(ARGUMENTS, c + row * pitch + vector, pitch, a + A_AT(row, 0), b + vector * k_tile, top + row,
                                 from, k_count, z, from > begin_k);
                ROLLED for (INDEX row = 0; row < rows && from + k_count == end_k; row++)
                    ROLLED for (INDEX x = begin_x; x < end_x; x += 16)
                        finish(ARGUMENTS, x, top + row, z, LIVE(x, end_x), part, c[row * pitch + (x - begin_x) / 16]);
            }
        }
}
