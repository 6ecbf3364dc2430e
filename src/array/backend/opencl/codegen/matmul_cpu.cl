#define PANEL (16 * VECTORS)
#define A_PITCH (MOST_DEPTH + 16)
#define A_AT(row, k) (A_DEEP ? (row) * A_PITCH + (k) : (k) * STRIP + (row))
#define B_AT(vector, k) (((vector) / VECTORS * chunk + (k)) * VECTORS + (vector) % VECTORS)
#define LIVE(from, end) min((end) - (from), (INDEX)16)

// Turns a square of 16 vectors, so that each holds one lane of all.
INLINE void turn(WORKS *lines) {
    ROLLED for (int round = 0; round < 4; round++) {
        WORKS next[16];
        UNROLLED for (int pair = 0; pair < 8; pair++) {
            next[pair] = (WORKS)(lines[2 * pair].even, lines[2 * pair + 1].even);
            next[pair + 8] = (WORKS)(lines[2 * pair].odd, lines[2 * pair + 1].odd);
        }
        UNROLLED for (int line = 0; line < 16; line++) lines[line] = next[line];
    }
}

// Copies a chunk of the columns into panels. A last panel is filled up with the vector before.
INLINE void copy_columns(PARAMETERS, local WORKS *b, INDEX begin, INDEX end, INDEX from, INDEX depth, INDEX z) {
    UNBUNDLE
    const INDEX vectors = (end - begin + PANEL - 1) / PANEL * VECTORS, last = (end - 1) & ~(INDEX)15;
#if B_DEEP
    ROLLED for (INDEX vector = 0; vector < vectors; vector++)
        ROLLED for (INDEX k = 0; k < depth; k += 16) {
            WORKS lines[16];
            ROLLED for (int line = 0; line < 16; line++) {
                const INDEX x = begin + 16 * vector + line;
                lines[line] = read_B(ARGUMENTS, from + k, min(x, end - 1), z, LIVE(k, depth));
#if B_DIRECT
                PREFETCH(find_B(ARGUMENTS, from + k, min(x + 16, end - 1), z, 16));
#endif
            }
            turn(lines);
            UNROLLED for (int line = 0; line < 16; line++) b[B_AT(vector, k) + line * VECTORS] = lines[line];
        }
#else
    // Whole vectors are read along memory. For others, what depends on the column is worked out once.
    ROLLED for (INDEX outer = 0; outer < (B_PACKED ? depth : vectors); outer++)
        ROLLED for (INDEX inner = 0; inner < (B_PACKED ? vectors : depth); inner++) {
            const INDEX k = B_PACKED ? outer : inner, vector = B_PACKED ? inner : outer, x = min(begin + 16 * vector, last);
            b[B_AT(vector, k)] = read_B(ARGUMENTS, x, from + k, z, LIVE(x, end));
#if B_DIRECT
            PREFETCH(find_B(ARGUMENTS, x, from + min(k + 4, depth - 1), z, 16));
#endif
        }
#endif
}

INLINE void copy_rows(PARAMETERS, local WORK *a, INDEX begin, INDEX end, INDEX from, INDEX depth, INDEX z) {
    const INDEX rows = (end - begin + HEIGHT - 1) / HEIGHT * HEIGHT;
    ROLLED for (INDEX row = 0; row < rows; row += A_DEEP ? 1 : 16) {
        const INDEX y = min(begin + row, (end - 1) & ~(INDEX)(A_DEEP ? 0 : 15));
        ROLLED for (INDEX k = 0; k < depth; k += A_DEEP ? 16 : 1)
            *(local WORKS *)(a + A_AT(row, k)) =
                read_A(ARGUMENTS, A_DEEP ? from + k : y, A_DEEP ? y : from + k, z, A_DEEP ? LIVE(k, depth) : LIVE(y, end));
    }
}

#define STEP                                                                                                          \
    UNROLLED for (int at = 0; at < HEIGHT * VECTORS; at++)                                                            \
        sums[at] += SUMMAND(a[A_AT(at / VECTORS, 0)], b[at % VECTORS]);                                               \
    a += A_AT(0, 1), b += VECTORS;

// HEIGHT rows by one panel, in registers.
INLINE void multiply(PARAMETERS, local SUMS *c, INDEX pitch, local const WORK *a, local const WORKS *b, INDEX y, INDEX from,
                     INDEX depth, INDEX z, bool adds) {
#pragma OPENCL FP_CONTRACT ON
    UNBUNDLE
    WORKS sums[HEIGHT * VECTORS];
    UNROLLED for (int at = 0; at < HEIGHT * VECTORS; at++) sums[at] = 0;
#if STREAMS_ROWS
    // Rows that meet one panel only are as dear to fetch as to multiply, so the next strip's are fetched meanwhile.
    ROLLED for (INDEX row = 0, k = 0; row < HEIGHT; row++) {
        global const A_STORED *ahead = find_A(ARGUMENTS, from, min(y + STRIP + row, length_y - 1), z, 16);
        ROLLED for (; k < depth * (row + 1) / HEIGHT; k++, ahead += HEIGHT) {
            PREFETCH(ahead);
            STEP
        }
    }
#else
    ROLLED for (INDEX k = 0; k < depth; k++) { STEP }
#endif
    UNROLLED for (int row = 0; row < HEIGHT; row++, c += pitch)
        UNROLLED for (int vector = 0; vector < VECTORS; vector++)
            c[vector] = TO_SUMS(sums[row * VECTORS + vector]) + (adds ? c[vector] : (SUMS)0);
}

// A work-item computes a block of the result, from copies of its factors that stay in the cache.
KERNEL fused(KERNEL_PARAMETERS) {
    UNBUNDLE
    local uint16 space[SPACE / 64] __attribute__((aligned(128)));
    local WORK *a = (local WORK *)space;
    local WORKS *b = (local WORKS *)(a + STRIP * A_PITCH);
    local SUMS *block = (local SUMS *)(b + span_x / 16 * chunk);
    const INDEX tile = first_group + get_group_id(0), tiles = tiles_x * tiles_y;
    const INDEX part = tile / tiles % parts, pitch = span_x / 16 + 1;
    const INDEX begin_x = tile / tiles_y % tiles_x * span_x, end_x = min(begin_x + span_x, length_x);
    const INDEX begin_y = tile % tiles_y * span_y, end_y = min(begin_y + span_y, length_y);
    const INDEX begin_z = tile / tiles / parts * span_z, end_z = min(begin_z + span_z, length_z);
    const INDEX begin_k = part * span_k, end_k = min(begin_k + span_k, length_k);
    ROLLED for (INDEX z = begin_z; z < end_z; z++)
        ROLLED for (INDEX from = begin_k; from < end_k; from += chunk) {
            const INDEX depth = min(end_k - from, chunk);
            copy_columns(ARGUMENTS, b, begin_x, end_x, from, depth, z);
            ROLLED for (INDEX top = begin_y; top < end_y; top += STRIP) {
                // With one chunk, no sums are needed after their strip.
                local SUMS *c = block + (length_k > chunk ? top - begin_y : 0) * pitch;
                const INDEX rows = min(end_y - top, (INDEX)STRIP);
                copy_rows(ARGUMENTS, a, top, top + rows, from, depth, z);
                ROLLED for (INDEX vector = 0; begin_x + 16 * vector < end_x; vector += VECTORS)
                    ROLLED for (INDEX row = 0; row < rows; row += HEIGHT)
                        multiply(ARGUMENTS, c + row * pitch + vector, pitch, a + A_AT(row, 0), b + vector * chunk, top + row,
                                 from, depth, z, from > begin_k);
                ROLLED for (INDEX row = 0; row < rows && from + depth == end_k; row++)
                    ROLLED for (INDEX x = begin_x; x < end_x; x += 16)
                        finish(ARGUMENTS, x, top + row, z, LIVE(x, end_x), part, c[row * pitch + (x - begin_x) / 16]);
            }
        }
}
