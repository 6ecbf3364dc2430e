// A warp multiplies blocks of 16 by 32, of which each work-item has 4 by 4.
#define BLOCK_COLUMNS 32
#define CLOSE_COPIES
#define AWAIT_COPIES(open)
typedef struct { SUMS a[BLOCKS_M], b[BLOCKS_N]; } Step;
typedef struct { SUM of[BLOCKS_M][BLOCKS_N][16]; } Sums;

INLINE void read_step(Step *step, local const STAGED *a, local const STAGED *b, uint lane) {
    UNROLLED for (int i = 0; i < BLOCKS_M; i++) step->a[i] = *(local const SUMS *)(a + 16 * i + lane / 8 * 4);
    UNROLLED for (int j = 0; j < BLOCKS_N; j++) step->b[j] = *(local const SUMS *)(b + 32 * j + lane % 8 * 4);
}

INLINE void multiply(Sums *sums, const Step *step) {
#pragma OPENCL FP_CONTRACT ON
    UNROLLED for (int row = 0; row < 4 * BLOCKS_M; row++)
        UNROLLED for (int column = 0; column < 4 * BLOCKS_N; column++)
            sums->of[row / 4][column / 4][row % 4 * 4 + column % 4] +=
                SUMMAND(((const SUM *)step->a)[row], ((const SUM *)step->b)[column]);
}

INLINE void spill(local SUM *to, const Sums *sums, int i, uint lane) {
    to += lane / 8 * 4 * SPILL_PITCH + lane % 8 * 4;
    UNROLLED for (int j = 0; j < BLOCKS_N; j++)
        UNROLLED for (int row = 0; row < 4; row++) {
            const SUM *four = sums->of[i][j] + 4 * row;
            *(local SUMS *)(to + row * SPILL_PITCH + 32 * j) = (SUMS)(four[0], four[1], four[2], four[3]);
        }
}

