// A work-item solves small systems by itself. The matrices lie row by row, and their loops are unrolled up to SIZE, so
// that they stay in registers. A pivot of at most `tolerance` times its row's and its column's scale counts as 0.
#if SIZE <= 8 && GPU
#define UNROLLED _Pragma("unroll")
#define END SIZE
#else
#define UNROLLED
#define END n
#endif
#define EACH(i, from) UNROLLED for (int i = from; i < END; i++)
#define EXCHANGE(a, b) { TYPE kept = a; a = b, b = kept; }
// An index that is not constant would move the matrix out of the registers.
#define WHERE(i, from, row) UNROLLED for (int i = SIZE <= 8 && GPU ? from : row; i < (SIZE <= 8 && GPU ? SIZE : row + 1); i++) if (i == row)

KERNEL solve_small(global GIVEN *restrict solutions, global TYPE *restrict pivots, global uchar *restrict is_singular,
                   global const GIVEN *restrict matrices, global const GIVEN *restrict sides, INDEX count, INDEX n, INDEX width,
                   INDEX per_item, TYPE tolerance) {
    for (INDEX at = (INDEX)get_global_id(0) * per_item, last = min(at + per_item, count); at < last; at++) {
        TYPE a[SIZE][SIZE], row_scale[SIZE], column_scale[SIZE];
        int chosen[SIZE];
        bool is_weak = false;
        EACH(i, 0) row_scale[i] = column_scale[i] = 0;
        EACH(i, 0) EACH(j, 0) {
            a[i][j] = i < n && j < n ? matrices[(at * n + i) * n + j] : i == j;
            row_scale[i] = max(row_scale[i], fabs(a[i][j])), column_scale[j] = max(column_scale[j], fabs(a[i][j]));
        }
        EACH(k, 0) {
            int best = k;
            TYPE largest = fabs(a[k][k]);
            EACH(i, k + 1) if (fabs(a[i][k]) > largest) largest = fabs(a[i][k]), best = i;
            WHERE(i, k + 1, best) {
                EACH(j, 0) EXCHANGE(a[i][j], a[k][j])
                EXCHANGE(row_scale[i], row_scale[k])
            }
            chosen[k] = best;
            TYPE limit = tolerance * min(row_scale[k], column_scale[k]), inverse = largest == 0 ? 1 : 1 / a[k][k];
            is_weak |= largest <= limit && limit < INFINITY;
            if (k < n && width == 0) pivots[at * n + k] = best == k ? a[k][k] : -a[k][k];
            a[k][k] = inverse;
            EACH(i, k + 1) {
                a[i][k] *= inverse;
                EACH(j, k + 1) a[i][j] -= a[i][k] * a[k][j];
            }
        }
        is_singular[at] = is_weak;
        for (INDEX side = 0; side < width; side++) {
            TYPE x[SIZE];
            EACH(i, 0) x[i] = i < n ? sides[(at * n + i) * width + side] : 0;
            EACH(k, 0) WHERE(i, k + 1, chosen[k]) EXCHANGE(x[i], x[k])
            EACH(k, 0) EACH(i, k + 1) x[i] -= a[i][k] * x[k];
            EACH(back, 0) {
                int k = END - 1 - back;
                EACH(j, k + 1) x[k] -= a[k][j] * x[j];
                x[k] *= a[k][k];
            }
            EACH(i, 0) if (i < n) solutions[(at * n + i) * width + side] = x[i];
        }
    }
}
