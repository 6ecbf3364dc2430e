// The work-items are a square of 16. Each has four queries, every 16th key of a tile, and two columns of each slab.
#define TILE 64
#define SLAB 32
#define PITCH (SLAB + 4)
#define WEIGHTS_PITCH (TILE + 4)
#define EACH(i) UNROLLED for (int i = 0; i < 4; i++)
#define EACH_TURN UNROLLED for (int turn = 0, line = item / SLAB; turn < 8; turn++, line += GROUP / SLAB)
// What lies past an end is 0.
#define FETCH(held, name, first, count, d, length)                                                                    \
    EACH_TURN held[turn] = first + line < count && d + item % SLAB < length                                           \
        ? READ(name + (first + line) * name##_at.s2 + (d + item % SLAB) * name##_at.s3) : 0;
#define PUT(held, to) EACH_TURN to[line * PITCH + item % SLAB] = held[turn];
#define FOUR(from) (*(local const float4 *)(from))
#define WAIT barrier(CLK_LOCAL_MEM_FENCE)

KERNEL attend_in_tiles(PARAMETERS) {
    FIND_HEAD
    // The weights take the place of the queries and the keys.
    local float4 space[2 * TILE * PITCH / 4], value_space[TILE * PITCH / 4], shared[ROWS][5];
    local float *asked = (local float *)space, *offered = asked + ROWS * PITCH, *weights = asked, *values = (local float *)value_space;
    const int item = get_local_id(0), x = item % 16, y = item / 16 * 4;
    const bool is_live = top + y < queries;
    float largest[4], total[4], scores[4][4], held[2][8];
    float2 mixed[WIDTH / SLAB][4];
    EACH(i) {
        largest[i] = -INFINITY, total[i] = 0;
        UNROLLED for (int slab = 0; slab < WIDTH / SLAB; slab++) mixed[slab][i] = 0;
    }
    for (INDEX first = first_key; first < keys; first += TILE) {
        EACH(i) EACH(j) scores[i][j] = 0;
        ROLLED for (int from = 0; from < DEPTH; from += SLAB) {
            FETCH(held[0], q, top, queries, from, depth)
            FETCH(held[1], k, first, keys, from, depth)
            WAIT;
            PUT(held[0], asked)
            PUT(held[1], offered)
            WAIT;
            if (is_live) {
                _Pragma("unroll 2") for (int d = 0; d < SLAB; d += 4) {
                    float4 a[4], b[4];
                    EACH(i) a[i] = FOUR(asked + (y + i) * PITCH + d), b[i] = FOUR(offered + (x + 16 * i) * PITCH + d);
                    EACH(i) EACH(j) scores[i][j] = fma(a[i].w, b[j].w, fma(a[i].z, b[j].z, fma(a[i].y, b[j].y, fma(a[i].x, b[j].x, scores[i][j]))));
                }
            }
        }
        FETCH(held[0], v, first, keys, 0, width)
        EACH(j) {
            const INDEX key = first + x + 16 * j;
            float by = 0;
            EACH(i) {
                if (HAS_MASK && (i == 0 || mask_at.s2 != 0)) by = MASK_AT(top + y + i, key);
                scores[i][j] = key >= keys || is_causal && key > top + y + i ? -INFINITY : MASKED(scores[i][j] * scale, by);
            }
        }
        EACH(i) ((local float *)shared[y + i])[x] = fmax(fmax(scores[i][0], scores[i][1]), fmax(scores[i][2], scores[i][3]));
        WAIT;
        EACH(i) {
            float4 four = fmax(fmax(shared[y + i][0], shared[y + i][1]), fmax(shared[y + i][2], shared[y + i][3]));
            float now = fmax(fmax(fmax(four.x, four.y), fmax(four.z, four.w)), largest[i]), base = BASE(now);
            float shrink = exp2((largest[i] - base) * M_LOG2E_F), sum = 0;
            EACH(j) sum += weights[(y + i) * WEIGHTS_PITCH + x + 16 * j] = exp2((scores[i][j] - base) * M_LOG2E_F);
            largest[i] = now, total[i] = fma(total[i], shrink, sum);
            UNROLLED for (int slab = 0; slab < WIDTH / SLAB; slab++) mixed[slab][i] *= shrink;
        }
        UNROLLED for (int slab = 0; slab < WIDTH / SLAB; slab++) {
            if (slab > 0) WAIT;
            PUT(held[0], values)
            if (slab + 1 < WIDTH / SLAB) FETCH(held[0], v, first, keys, (slab + 1) * SLAB, width)
            WAIT;
            _Pragma("unroll 2") for (int key = 0, count = is_live ? min(keys - first, (INDEX)TILE) : 0; key < count; key += 4) {
                float2 b[4];
                EACH(j) b[j] = *(local const float2 *)(values + (key + j) * PITCH + 2 * x);
                EACH(i) {
                    float4 a = FOUR(weights + (y + i) * WEIGHTS_PITCH + key);
                    mixed[slab][i] = fma(a.ww, b[3], fma(a.zz, b[2], fma(a.yy, b[1], fma(a.xx, b[0], mixed[slab][i]))));
                }
            }
        }
    }
    EACH(i) ((local float *)shared[y + i])[x] = total[i];
    WAIT;
    EACH(i) {
        float4 four = (shared[y + i][0] + shared[y + i][1]) + (shared[y + i][2] + shared[y + i][3]);
        float sum = (four.x + four.y) + (four.z + four.w), share = sum == 0 ? 0 : 1 / sum;
        const INDEX query = top + y + i;
        if (parts > 1 && query < queries && x == 0) RECORD_OF(query)[width] = largest[i], RECORD_OF(query)[width + 1] = sum;
        UNROLLED for (int at = 0; at < 2 * WIDTH / SLAB; at++) {
            const int d = at / 2 * SLAB + 2 * x + at % 2;
            const float weighted = at % 2 ? mixed[at / 2][i].y : mixed[at / 2][i].x, value = weighted * share;
            if (query >= queries || d >= width) continue;
            if (parts > 1) RECORD_OF(query)[d] = weighted;
            else WRITE(RESULT_OF(query) + d, value);
        }
    }
}
