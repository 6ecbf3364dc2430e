// The queries are the lanes of vectors, so a softmax needs no step across lanes, and keys and values are read in place.
#pragma OPENCL FP_CONTRACT ON
#define VECTORS (ROWS / 16)
#define TILE 64
#define EACH_SUM UNROLLED for (int i = 0; i < 8; i++) UNROLLED for (int j = 0; j < VECTORS; j++)
#define LANE(vectors, row) ((local float *)(vectors))[row]

KERNEL attend_in_lanes(PARAMETERS) {
    FIND_HEAD
    local float16 asked[DEPTH][VECTORS], weights[TILE][VECTORS], mixed[WIDTH][VECTORS], barred[VECTORS];
    const int rows = min(queries - top, (INDEX)ROWS);
    const int16 lanes = (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    float16 largest[VECTORS], total[VECTORS], shrink[VECTORS], sums[8][VECTORS];
    UNROLLED for (int j = 0; j < VECTORS; j++) {
        largest[j] = -INFINITY, total[j] = 0, barred[j] = 0;
        ROLLED for (int d = 0; d < depth; d++) asked[d][j] = 0;
    }
    ROLLED for (int row = 0; row < rows; row++)
        ROLLED for (int d = 0; d < depth; d++) LANE(asked[d], row) = q[(top + row) * q_at.s2 + d * q_at.s3];
    ROLLED for (INDEX first = 0; first < keys; first += TILE) {
        const int count = min(keys - first, (INDEX)TILE);
        ROLLED for (int key = 0; key < count; key += 8) {
            global const float *own[8];
            EACH_SUM sums[i][j] = 0, own[i] = k + min(first + key + i, keys - 1) * k_at.s2;
            ROLLED for (long d = 0; d < depth; d++) EACH_SUM sums[i][j] += own[i][d * k_at.s3] * asked[d][j];
            EACH_SUM weights[key + i][j] = sums[i][j] * scale;
        }
        ROLLED for (int key = 0; HAS_MASK && key < count; key++) {
            ROLLED for (int row = 0; row < rows && mask_at.s2 != 0; row++) LANE(barred, row) = MASK_AT(top + row, first + key);
            UNROLLED for (int j = 0; j < VECTORS; j++) {
                float16 by = mask_at.s2 != 0 ? barred[j] : (float16)MASK_AT(top, first + key);
                weights[key][j] = MASK_IS_BOOL ? (by < 0 ? by : weights[key][j]) : weights[key][j] + by;
            }
        }
        UNROLLED for (int j = 0; j < VECTORS; j++) {
            float16 before = largest[j], sum = 0;
            ROLLED for (int key = 0; key < count; key++) {
                if (is_causal && first + key > top) weights[key][j] = lanes < (int)(first + key - top - 16 * j) ? -INFINITY : weights[key][j];
                largest[j] = weights[key][j] > largest[j] ? weights[key][j] : largest[j];
            }
            float16 base = largest[j] == -INFINITY ? (float16)0 : largest[j];
            // A weight too small to count would be a subnormal number, which a CPU multiplies slowly.
            ROLLED for (int key = 0; key < count; key++) {
                float16 gap = weights[key][j] - base;
                sum += weights[key][j] = gap < -70 ? (float16)0 : exp(gap < -70 ? (float16)0 : gap);
            }
            shrink[j] = exp(before - base), total[j] = total[j] * shrink[j] + sum;
        }
        ROLLED for (int d = 0; d < width; d += 8) {
            global const float *own[8];
            EACH_SUM sums[i][j] = 0, own[i] = v + first * v_at.s2 + min((INDEX)(d + i), width - 1) * v_at.s3;
            ROLLED for (long key = 0; key < count; key++) EACH_SUM sums[i][j] += own[i][key * v_at.s2] * weights[key][j];
            EACH_SUM mixed[d + i][j] = first == 0 ? sums[i][j] : sums[i][j] + mixed[d + i][j] * shrink[j];
        }
    }
    UNROLLED for (int j = 0; j < VECTORS; j++) {
        float16 share = total[j] == 0 ? (float16)0 : 1 / total[j];
        ROLLED for (int d = 0; d < width; d++) mixed[d][j] *= share;
    }
    ROLLED for (int row = 0; row < rows; row++)
        ROLLED for (int d = 0; d < width; d++) RESULT_OF(top + row)[d] = LANE(mixed[d], row);
}
