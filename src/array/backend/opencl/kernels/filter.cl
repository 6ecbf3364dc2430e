// A small filter or a pool over each plane of an array. A unit is ROWS rows of results, which share their loads, by
// SEGMENT columns.
#define UNROLLED _Pragma("unroll")
#define REACH_Y ((ROWS - 1) * STRIDE_Y + (TAPS_Y - 1) * DILATION_Y + 1)
#define REACH_X (LANES * STRIDE_X + (TAPS_X - 1) * DILATION_X)
#define FILL (IS_MAX ? -INFINITY : 0)
// An average adds up values that are scaled by a power of two, so that no sum of at most 128 overflows.
#define SCALE 0x1p-7f
#define ADD(sum, value, tap)                                                                                          \
    sum = IS_MAX ? ((value > sum) | (value != value) ? value : sum) : sum + value * (IS_WEIGHTED ? taps[tap] : SCALE)
#define FINISH(sum) (IS_MAX ? sum : IS_WEIGHTED ? sum + offset : sum / (TAPS_Y * TAPS_X * SCALE))

#if IS_HALF
#define GET_ONE(from) vload_half(0, from)
#define PUT_ONE(value, to) vstore_half_rte(value, 0, to)
#define GET_RUN(from) vload_half16(0, from)
#define PUT_RUN(value, to) vstore_half16_rte(value, 0, to)
#else
typedef SUMS __attribute__((aligned(sizeof(SUM)))) Loose;
#define GET_ONE(from) *(from)
#define PUT_ONE(value, to) *(to) = (value)
#define GET_RUN(from) *(global const Loose *)(from)
#define PUT_RUN(value, to) *(global Loose *)(to) = (value)
#endif

#if !GPU
static __attribute__((always_inline)) void put_first(SUMS values, global TYPE *to, int count) {
    UNROLLED for (int part = 8; part > 0; part /= 2) {
        if (!(count & part)) continue;
        UNROLLED for (int lane = 0; lane < part; lane++) PUT_ONE(((SUM *)&values)[lane], to + lane);
        UNROLLED for (int lane = 0; lane < part; lane++) ((SUM *)&values)[lane] = ((SUM *)&values)[lane + part];
        to += part;
    }
}
#endif

KERNEL filter(global TYPE *restrict out, global const TYPE *restrict in, global const TYPE *weights, global const TYPE *bias,
              INDEX units, INDEX per_item, INDEX size, INDEX height, INDEX width, INDEX rows, INDEX columns, INDEX top,
              INDEX left, INDEX strips, INDEX segments, INDEX filters, INDEX each, INDEX has_bias) {
    const INDEX first = (INDEX)get_global_id(0) * per_item, last = min(first + per_item, units);
    for (INDEX unit = first; unit < last; unit++) {
        const INDEX line = unit / segments, plane = line / strips, filter = plane % filters;
        const INDEX y = (line - plane * strips) * ROWS, begin = (unit - line * segments) * SEGMENT;
        const INDEX start = (each == 1 ? plane : plane / each) * height * width, from_y = y * STRIDE_Y - top;
        const SUM offset = has_bias ? GET_ONE(bias + filter) : 0;
        SUM taps[TAPS_Y * TAPS_X];
        UNROLLED for (int tap = 0; tap < TAPS_Y * TAPS_X; tap++)
            taps[tap] = IS_WEIGHTED ? GET_ONE(weights + filter * (TAPS_Y * TAPS_X) + tap) : 0;
        for (INDEX x = begin; x < (GPU ? begin + 1 : min(begin + SEGMENT, columns)); x += LANES) {
            const INDEX from_x = x * STRIDE_X - left;
            global TYPE *to = out + (plane * rows + y) * columns + x;
#if !GPU
            // Vectors reach past a row's ends, and there the array's own ends must be far enough.
            const INDEX lowest = start + min(max(from_y, (INDEX)0), height - 1) * width;
            const INDEX highest = start + min(max(from_y + REACH_Y - 1, (INDEX)0), height - 1) * width;
            if (lowest + from_x < 0 || highest + from_x + REACH_X > size) {
                for (INDEX row = 0; row < min(rows - y, (INDEX)ROWS); row++)
                    for (INDEX lane = 0; lane < min(columns - x, (INDEX)LANES); lane++) {
                        SUM sum = FILL;
                        _Pragma("nounroll") for (int tap = 0; tap < TAPS_Y * TAPS_X; tap++) {
                            const INDEX down = from_y + row * STRIDE_Y + tap / TAPS_X * DILATION_Y;
                            const INDEX across = from_x + lane * STRIDE_X + tap % TAPS_X * DILATION_X;
                            const bool is_inside = down >= 0 && down < height && across >= 0 && across < width;
                            const SUM value = is_inside ? GET_ONE(in + start + down * width + across) : FILL;
                            ADD(sum, value, tap);
                        }
                        PUT_ONE(FINISH(sum), to + row * columns + lane);
                    }
                continue;
            }
#endif
            SUMS sums[ROWS];
            UNROLLED for (int row = 0; row < ROWS; row++) sums[row] = FILL;
            UNROLLED for (int i = 0; i < REACH_Y; i++) {
                const INDEX down = min(max(from_y + i, (INDEX)0), height - 1), inside = down == from_y + i ? width : 0;
                UNROLLED for (int j = 0; j < TAPS_X; j++) {
                    const INDEX across = from_x + j * DILATION_X;
                    global const TYPE *from = in + (start + down * width + from_x) + j * DILATION_X;
#if GPU
                    const SUM value = across >= 0 && across < inside ? GET_ONE(from) : FILL;
#else
                    const SUMS run = GET_RUN(from), read = STRIDE_X == 1 ? run : (SUMS)(run.even, (GET_RUN(from + 16)).even);
                    const PLACES lanes = (PLACES)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
                    const PLACES places = (PLACES)across + lanes * STRIDE_X;
                    const SUMS value = (places >= 0) & (places < (PLACES)inside) ? read : (SUMS)FILL;
#endif
                    UNROLLED for (int row = 0; row < ROWS; row++) {
                        const int tap_y = (i - row * STRIDE_Y) / DILATION_Y;
                        if (i == row * STRIDE_Y + tap_y * DILATION_Y && tap_y >= 0 && tap_y < TAPS_Y)
                            ADD(sums[row], value, tap_y * TAPS_X + j);
                    }
                }
            }
            UNROLLED for (int row = 0; row < ROWS; row++) {
                if (y + row >= rows) break;
                const SUMS results = FINISH(sums[row]);
#if GPU
                PUT_ONE(results, to + row * columns);
#else
                if (x + LANES <= columns) PUT_RUN(results, to + row * columns);
                else put_first(results, to + row * columns, columns - x);
#endif
            }
        }
    }
}
