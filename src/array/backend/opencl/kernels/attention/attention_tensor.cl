// A warp has 16 queries. The tensor cores leave their scores in the very lanes that the next product takes them from.
// A lane has two rows, 8 apart, and two neighbouring columns of every 8.
#define TILE 64
#define EACH(i, count) UNROLLED for (int i = 0; i < (count); i++)
#define WAIT barrier(CLK_LOCAL_MEM_FENCE)
// The tile's values arrive while its scores are computed, and the next keys while it is mixed.
#define START_COPY(to, PADDED, name, first, length)                                                                   \
    EACH(turn, (TILE * PADDED / 8 + GROUP - 1) / GROUP) {                                                             \
        const int number = turn * GROUP + item, line = number / (PADDED / 8), d = number % (PADDED / 8) * 8;          \
        const bool is_inside = first + line < keys && d < length;                                                     \
        if (line < TILE) copy_later(to[line] + d, name + (is_inside ? (first + line) * name##_at.s2 + d : 0), is_inside ? 16 : 0); \
    }                                                                                                                 \
    CLOSE_COPIES;

INLINE uint paired(float low, float high) {
    uint word;
    asm("cvt.rn." PTX_TYPE "x2.f32 %0, %1, %2;" : "=r"(word) : "f"(high), "f"(low));
    return word;
}

INLINE float of_lane(float value, int flipped) {
    asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;" : "+f"(value) : "r"(flipped));
    return value;
}

KERNEL attend_on_tensor_cores(PARAMETERS) {
    FIND_HEAD
    local ushort offered[TILE][DEPTH + 8] __attribute__((aligned(16))), values[TILE][WIDTH + 8] __attribute__((aligned(16)));
    const int item = get_local_id(0), lane = item % 32, column = lane % 4 * 2;
    const INDEX warp_top = top + item / 32 * 16, row = warp_top + lane / 4;
    START_COPY(offered, DEPTH, k, first_key, depth)
    uint asked[DEPTH / 16][4], words[4];
    EACH(step, DEPTH / 16) EACH(word, 4) {
        const int d = 16 * step + word / 2 * 8 + column;
        asked[step][word] = d < depth ? *(global const uint *)(q + min(row + word % 2 * 8, queries - 1) * q_at.s2 + d) : 0;
    }
    float largest[2] = { -INFINITY, -INFINITY }, total[2] = { 0, 0 }, scores[TILE / 8][4], mixed[WIDTH / 8][4];
    EACH(block, WIDTH / 8) EACH(at, 4) mixed[block][at] = 0;
    for (INDEX first = first_key; first < keys; first += TILE) {
        const bool is_live = warp_top < queries && !(is_causal && first > warp_top + 15);
        START_COPY(values, WIDTH, v, first, width)
        AWAIT_COPIES(1);
        WAIT;
        EACH(block, TILE / 8) EACH(at, 4) scores[block][at] = 0;
        if (is_live) {
            EACH(step, DEPTH / 16) EACH(pair, TILE / 16) {
                READ_QUARTERS("", words, offered[16 * pair + lane / 16 * 8 + lane % 8] + 16 * step + lane / 8 % 2 * 8);
                EACH(side, 2) multiply_block(scores[2 * pair + side], asked[step], words + 2 * side);
            }
        }
        AWAIT_COPIES(0);
        WAIT;
        if (first + TILE < keys) {
            START_COPY(offered, DEPTH, k, first + TILE, depth)
        }
        if (is_live) {
            EACH(block, TILE / 8) EACH(side, 2) {
                float by = 0;
                EACH(i, 2) {
                    if (HAS_MASK && (i == 0 || mask_at.s2 != 0)) by = MASK_AT(row + 8 * i, first + 8 * block + column + side);
                    scores[block][2 * i + side] = HAS_MASK ? MASKED(scores[block][2 * i + side] * scale, by) : scores[block][2 * i + side] * scale;
                }
            }
            if (first + TILE > keys || is_causal && first + TILE > warp_top) {
                EACH(block, TILE / 8) EACH(at, 4) {
                    const INDEX key = first + 8 * block + column + at % 2;
                    if (key >= keys || is_causal && key > row + at / 2 * 8) scores[block][at] = -INFINITY;
                }
            }
            EACH(i, 2) {
                float now = largest[i], sum = 0;
                EACH(block, TILE / 8) now = fmax(now, fmax(scores[block][2 * i], scores[block][2 * i + 1]));
                now = fmax(now, of_lane(now, 1)), now = fmax(now, of_lane(now, 2));
                const float base = BASE(now), shrink = native_exp2((largest[i] - base) * M_LOG2E_F);
                EACH(block, TILE / 8) EACH(side, 2)
                    sum += scores[block][2 * i + side] = native_exp2((scores[block][2 * i + side] - base) * M_LOG2E_F);
                largest[i] = now, total[i] = fma(total[i], shrink, sum);
                EACH(block, WIDTH / 8) EACH(side, 2) mixed[block][2 * i + side] *= shrink;
            }
            EACH(step, TILE / 16) {
                uint weights[4];
                EACH(word, 4) weights[word] = paired(scores[2 * step + word / 2][word % 2 * 2], scores[2 * step + word / 2][word % 2 * 2 + 1]);
                EACH(pair, WIDTH / 16) {
                    READ_QUARTERS(".trans", words, values[16 * step + lane % 16] + 16 * pair + lane / 16 * 8);
                    EACH(side, 2) multiply_block(mixed[2 * pair + side], weights, words + 2 * side);
                }
            }
        }
        WAIT;
    }
    EACH(i, 2) {
        total[i] += of_lane(total[i], 1), total[i] += of_lane(total[i], 2);
        const float share = total[i] == 0 ? 0 : 1 / total[i];
        const INDEX query = row + 8 * i;
        if (parts > 1 && query < queries && column == 0) RECORD_OF(query)[width] = largest[i], RECORD_OF(query)[width + 1] = total[i];
        EACH(block, WIDTH / 8) {
            const int d = 8 * block + column;
            if (query >= queries || d >= width) continue;
            if (parts > 1) RECORD_OF(query)[d] = mixed[block][2 * i], RECORD_OF(query)[d + 1] = mixed[block][2 * i + 1];
            else *(global uint *)(RESULT_OF(query) + d) = paired(mixed[block][2 * i] * share, mixed[block][2 * i + 1] * share);
        }
    }
}
