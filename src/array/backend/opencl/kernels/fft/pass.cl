// One pass of Stockham's FFT: transforms of LENGTH, done in fast memory for COLUMNS columns at a time, in the STAGES.
//
// A column's values lie `width` apart. With p and q as its number over and modulo `stride`, its result k goes to place
// (p * LENGTH + k) * stride + q, and is turned by the root of unity p * k * done unless this is the last pass.
// Only the first `pitch` places of a transform are kept. The real and the imaginary parts lie apart.
#define UNROLLED _Pragma("unroll")
#define TURN(re, im, by_re, by_im) { T turned = re * (by_re) - im * (by_im); im = re * (by_im) + im * (by_re), re = turned; }
#define FIND_COLUMN(number)                                                                                           \
    INDEX column = min((INDEX)(number), columns - 1), outer = READS_ALONG ? column : column / width;                  \
    INDEX inner = column - outer * width, p = IS_LAST_PASS ? 0 : inner / stride;                                      \
    INDEX from = outer * width * LENGTH + inner, place = inner + p * (LENGTH - 1) * stride;

// From a table of coarse steps and one of fine ones.
PAIR root(global const PAIR *restrict roots, INDEX turn) {
    PAIR fine = roots[turn & (FINE - 1)], coarse = roots[FINE + turn / FINE];
    return (PAIR)(fine.x * coarse.x - fine.y * coarse.y, fine.x * coarse.y + fine.y * coarse.x);
}

#if GPU
#define PITCH ((LENGTH + LENGTH / 16) | 1)
#define PLACE(c, at) ((c) * PITCH + (at) + ((at) >> 4))
// Neighbouring work-items take neighbouring memory: the first stage reads it, and the last writes it.
#define EACH_BUTTERFLY                                                                                                \
    UNROLLED for (int turn = 0; turn < TURNS; turn++) {                                                               \
        int at = turn * GROUP + get_local_id(0);                                                                      \
        int b = IS_ALONG ? at % SPAN : at / COLUMNS, c = IS_ALONG ? at / SPAN : at % COLUMNS;                         \
        if (at >= SPAN * COLUMNS) continue;                                                                           \
        FIND_COLUMN((INDEX)get_group_id(0) * COLUMNS + c)
#define STAGE(RADIX, DONE) {                                                                                          \
    enum { SPAN = LENGTH / RADIX, TURNS = (SPAN * COLUMNS + GROUP - 1) / GROUP, IS_FIRST = DONE == 1,                 \
           IS_LAST = DONE == SPAN, IS_ALONG = IS_FIRST ? READS_ALONG : WRITES_ALONG };                                \
    T re[TURNS][RADIX], im[TURNS][RADIX];                                                                             \
    EACH_BUTTERFLY                                                                                                    \
        UNROLLED for (int j = 0; j < RADIX; j++) {                                                                    \
            INDEX read = (from + (b + j * SPAN) * width) * step;                                                      \
            re[turn][j] = IS_FIRST ? in_re[read] : tile_re[PLACE(c, b + j * SPAN)];                                   \
            im[turn][j] = !IS_FIRST ? tile_im[PLACE(c, b + j * SPAN)] : has_imaginary ? in_im[read] : 0;              \
        }                                                                                                             \
    }                                                                                                                 \
    if (!IS_FIRST && !IS_LAST) barrier(CLK_LOCAL_MEM_FENCE);                                                          \
    EACH_BUTTERFLY                                                                                                    \
        butterfly##RADIX(re[turn], im[turn]);                                                                         \
        int whole = b / DONE * DONE;                                                                                  \
        PAIR lead = IS_LAST && !IS_LAST_PASS ? root(roots, p * b * done) : (PAIR)0;                                   \
        UNROLLED for (int k = 0; k < RADIX; k++) {                                                                    \
            T x = re[turn][k], y = im[turn][k];                                                                       \
            if (!IS_LAST) {                                                                                           \
                if (k > 0) { PAIR by = twiddles[k * (SPAN / DONE) + b / DONE]; TURN(x, y, by.x, by.y) } \
                int to = b + whole * (RADIX - 1) + k * DONE;                                                          \
                tile_re[PLACE(c, to)] = x, tile_im[PLACE(c, to)] = y;                                                 \
                continue;                                                                                             \
            }                                                                                                         \
            if (!IS_LAST_PASS) {                                                                                      \
                if (k > 0) { PAIR by = root(roots, p * (k * SPAN) * done); TURN(x, y, by.x, by.y) }                   \
                TURN(x, y, lead.x, lead.y)                                                                            \
            }                                                                                                         \
            INDEX to = place + (b + k * SPAN) * stride;                                                               \
            if (to < pitch && (INDEX)get_group_id(0) * COLUMNS + c < columns)                                         \
                out_re[outer * pitch + to] = x * scale, out_im[outer * pitch + to] = y * scale;                       \
        }                                                                                                             \
    }                                                                                                                 \
    if (!IS_LAST) barrier(CLK_LOCAL_MEM_FENCE);                                                                       \
    twiddles += LENGTH / DONE;                                                                                        \
}
#else
// The columns are a vector's lanes.
typedef T __attribute__((aligned(sizeof(REAL)))) loose;
#define ROOTS(name, turn)                                                                                             \
    for (int lane = 0; lane < COLUMNS; lane++) {                                                                      \
        PAIR by = root(roots, turns[lane] * (turn));                                                                  \
        ((REAL *)&name##_re)[lane] = by.x, ((REAL *)&name##_im)[lane] = by.y;                                         \
    }
#define STAGE(RADIX, DONE) {                                                                                          \
    enum { SPAN = LENGTH / RADIX, IS_TURNED = DONE == SPAN && !IS_LAST_PASS };                                        \
    T re[RADIX], im[RADIX], far_re[RADIX], far_im[RADIX], lead_re, lead_im;                                           \
    for (int k = 0; IS_TURNED && k < RADIX; k++) {                                                                    \
        ROOTS(lead, k * SPAN)                                                                                         \
        far_re[k] = lead_re, far_im[k] = lead_im;                                                                     \
    }                                                                                                                 \
    _Pragma("unroll 1") for (int b = 0; b < SPAN; b++) {                                                              \
        UNROLLED for (int j = 0; j < RADIX; j++) re[j] = tile[b + j * SPAN], im[j] = tile[LENGTH + b + j * SPAN];     \
        butterfly##RADIX(re, im);                                                                                     \
        if (IS_TURNED) ROOTS(lead, b)                                                                                 \
        UNROLLED for (int k = 0; k < RADIX; k++) {                                                                    \
            if (DONE < SPAN && k > 0) { PAIR by = twiddles[k * (SPAN / DONE) + b / DONE]; TURN(re[k], im[k], by.x, by.y) } \
            if (IS_TURNED) { TURN(re[k], im[k], far_re[k], far_im[k]) TURN(re[k], im[k], lead_re, lead_im) }          \
            int to = b + b / DONE * DONE * (RADIX - 1) + k * DONE;                                                    \
            spare[to] = re[k], spare[LENGTH + to] = im[k];                                                            \
        }                                                                                                             \
    }                                                                                                                 \
    local T *written = spare;                                                                                         \
    spare = tile, tile = written, twiddles += LENGTH / DONE;                                                          \
}
#endif

// For each stage `twiddles` holds a row of roots for each of a butterfly's results.
KERNEL fft_pass(global REAL *restrict out_re, global REAL *restrict out_im, global const REAL *restrict in_re,
                global const REAL *restrict in_im, global const PAIR *restrict twiddles, global const PAIR *restrict roots,
                INDEX re_offset, INDEX im_offset, INDEX step, INDEX has_imaginary, INDEX columns, INDEX width, INDEX stride,
                INDEX done, INDEX pitch, REAL scale) {
    in_re += re_offset, in_im += im_offset;
#if GPU
    local REAL tile_re[COLUMNS * PITCH], tile_im[COLUMNS * PITCH];
    STAGES
#else
    local T storage[4 * LENGTH];
    local T *tile = storage, *spare = storage + 2 * LENGTH;
    INDEX first = (INDEX)get_group_id(0) * COLUMNS, sources[COLUMNS], bases[COLUMNS], places[COLUMNS], turns[COLUMNS];
    int live = min(columns - first, (INDEX)COLUMNS);
    for (int lane = 0; lane < COLUMNS; lane++) {
        FIND_COLUMN(first + lane)
        sources[lane] = from, bases[lane] = outer * pitch, places[lane] = place, turns[lane] = p * done;
    }
    if (live == COLUMNS && step == 1 && sources[COLUMNS - 1] - sources[0] == COLUMNS - 1) {
        for (int at = 0; at < LENGTH; at++) {
            tile[at] = *(global const loose *)(in_re + sources[0] + at * width);
            tile[LENGTH + at] = has_imaginary ? *(global const loose *)(in_im + sources[0] + at * width) : (T)0;
        }
    } else {
        for (int at = 0; at < LENGTH; at++) {
            tile[at] = GATHER(in_re + at * width * step, sources, step);
            tile[LENGTH + at] = has_imaginary ? GATHER(in_im + at * width * step, sources, step) : (T)0;
        }
    }
    STAGES
    if (live == COLUMNS && bases[COLUMNS - 1] == bases[0] && places[COLUMNS - 1] - places[0] == COLUMNS - 1) {
        for (INDEX k = 0, to = places[0]; k < LENGTH && to < pitch; k++, to += stride) {
            if (to + COLUMNS <= pitch) {
                *(global loose *)(out_re + bases[0] + to) = tile[k] * scale;
                *(global loose *)(out_im + bases[0] + to) = tile[LENGTH + k] * scale;
                continue;
            }
            for (int lane = 0; to + lane < pitch; lane++) {
                out_re[bases[0] + to + lane] = ((local REAL *)(tile + k))[lane] * scale;
                out_im[bases[0] + to + lane] = ((local REAL *)(tile + LENGTH + k))[lane] * scale;
            }
        }
        return;
    }
    // In stretches that stay in the nearest cache.
    for (int begin = 0; begin < LENGTH; begin += 64) {
        for (int lane = 0; lane < live; lane++) {
            local const REAL *values = (local const REAL *)tile + lane;
            for (INDEX k = begin, to = places[lane] + begin * stride; k < min(begin + 64, LENGTH) && to < pitch; k++, to += stride)
                out_re[bases[lane] + to] = values[k * COLUMNS] * scale, out_im[bases[lane] + to] = values[(LENGTH + k) * COLUMNS] * scale;
        }
    }
#endif
}
