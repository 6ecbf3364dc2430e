// A warp multiplies blocks of 16 by 16 on tensor cores.
#define BLOCK_COLUMNS 16
typedef struct { WORD a[BLOCKS_M][WORDS], b[BLOCKS_N][WORDS]; } Step;
typedef struct { SUM of[BLOCKS_M][BLOCKS_N][8]; } Sums;

INLINE void read_step(Step *step, local const STAGED *a, local const STAGED *b, uint lane) {
    UNROLLED for (int i = 0; i < BLOCKS_M; i++) read_words_A(step->a[i], a + A_AT(16 * i, 0), lane);
    UNROLLED for (int j = 0; j < BLOCKS_N; j++) read_words_B(step->b[j], b + B_AT(16 * j, 0), lane);
}

INLINE void multiply(Sums *sums, const Step *step) {
    UNROLLED for (int j = 0; j < 2 * BLOCKS_N; j++)
        UNROLLED for (int row = 0; row < BLOCKS_M; row++) {
            // The rows go back and forth, so that each instruction shares an operand with the one before.
            const int i = j % 2 ? BLOCKS_M - 1 - row : row;
            multiply_block(sums->of[i][j / 2] + j % 2 * 4, step->a[i], step->b[j / 2] + j % 2 * (WORDS / 2));
        }
}

INLINE void spill(local SUM *to, const Sums *sums, int i, uint lane) {
    to += lane / 4 * SPILL_PITCH + lane % 4 * 2;
    UNROLLED for (int j = 0; j < BLOCKS_N; j++)
        UNROLLED for (int pair = 0; pair < 4; pair++)
            *(local SUM_PAIR *)(to + pair % 2 * 8 * SPILL_PITCH + 16 * j + pair / 2 * 8) =
                (SUM_PAIR)(sums->of[i][j][2 * pair], sums->of[i][j][2 * pair + 1]);
}

