// A GPU's matmul. Its x is N, y is M, and z is the batch. `matmul.rs` defines the sizes.

#define STAGE_SIZE (A_SIZE + B_SIZE)
#define PASS_ROWS (16 * PASS_BLOCKS * WARPS_M)
// Tiles go in bands of this many rows, so that those running together share their operands in the cache.
#define BAND 8
#define EACH_SUM(blocks)                                                                                              \
    UNROLLED for (int i = 0; i < (blocks); i++)                                                                       \
        UNROLLED for (int j = 0; j < BLOCKS_N; j++)                                                                   \
            UNROLLED for (int at = 0; at < BLOCK_COLUMNS / 2; at++)
#define FETCH_A(stage, from, is_cut) fetch_A(ARGUMENTS, held_a, stages + (stage), begin_y, length_y, from, end_k, z, is_cut)
#define FETCH_B(stage, from, is_cut)                                                                                  \
    fetch_B(ARGUMENTS, held_b, stages + (stage) + A_SIZE, begin_x, length_x, from, end_k, z, is_cut)
#define PUT(stage) put_A(held_a, stages + (stage)), put_B(held_b, stages + (stage) + A_SIZE)
#define READ(step, stage)                                                                                             \
    read_step(steps + (step) % 2, a + (stage) + A_AT(0, (step) * K_STEP), b + (stage) + B_AT(0, (step) * K_STEP), lane)

// A group computes one tile. While it multiplies one K tile, it fetches the next ones into local memory, and each
// warp reads its next step into registers.
KERNEL fused(KERNEL_PARAMETERS) {
    UNBUNDLE
    local uint4 space[SPACE / 16] __attribute__((aligned(128)));
    local STAGED *stages = (local STAGED *)space;
    const INDEX group = first_group + get_group_id(0), tiles = tiles_x * tiles_y, tile = group % tiles, matrix = group / tiles;
    const INDEX part = matrix % parts, z = matrix / parts;
    const INDEX top = tile / (BAND * tiles_x) * BAND, in_band = tile - top * tiles_x, height = min(tiles_y - top, (INDEX)BAND);
    const INDEX begin_y = (top + in_band % height) * A_EXTENT, begin_x = in_band / height * B_EXTENT;
    const INDEX begin_k = part * span_k, end_k = min(begin_k + span_k, length_k), last = (end_k - 1) / K_TILE * K_TILE;
    const uint item = (uint)get_local_id(0) % GROUP, lane = item % 32, warp = item / 32;
    const uint warp_n = warp % WARPS_N, warp_m = warp / WARPS_N % WARPS_M, warp_k = warp / (WARPS_N * WARPS_M);
    local const STAGED *a = stages + A_AT(warp_m * 16 * BLOCKS_M, warp_k * STEPS * K_STEP);
    local const STAGED *b = stages + A_SIZE + B_AT(warp_n * BLOCK_COLUMNS * BLOCKS_N, warp_k * STEPS * K_STEP);
    A_VECTOR held_a[A_COPIES];
    B_VECTOR held_b[B_COPIES];
    Step steps[2];
    Sums sums;
    EACH_SUM(BLOCKS_M) sums.of[i][j][at] = 0;

    // The last K tile goes first, since it alone may be cut short.
    ROLLED for (uint stage = 0; stage < STAGES - 1; stage++) {
        const INDEX from = stage == 0 ? last : begin_k + (stage - 1) * K_TILE;
        FETCH_A(stage * STAGE_SIZE, from, true), FETCH_B(stage * STAGE_SIZE, from, true), PUT(stage * STAGE_SIZE);
        CLOSE_COPIES;
    }
    AWAIT_COPIES(STAGES - 2);
    barrier(CLK_LOCAL_MEM_FENCE);
    uint reading = 0, writing = (STAGES - 1) * STAGE_SIZE;
    READ(0, reading);
    ROLLED for (INDEX from = begin_k; from <= last; from += K_TILE) {
        UNROLLED for (int step = 0; step < STEPS; step++) {
            if (step == 0) FETCH_A(writing, from + (STAGES - 2) * K_TILE, false);
            if (step == (B_DIRECT ? 1 : 0)) FETCH_B(writing, from + (STAGES - 2) * K_TILE, false);
            if (step == STEPS - 1) {
                PUT(writing);
                CLOSE_COPIES;
                AWAIT_COPIES(STAGES - 2);
                barrier(CLK_LOCAL_MEM_FENCE);
                writing = reading, reading = reading == (STAGES - 1) * STAGE_SIZE ? 0 : reading + STAGE_SIZE;
            }
            READ((step + 1) % STEPS, reading);
            multiply(&sums, steps + step % 2);
        }
    }
    AWAIT_COPIES(0);

    // The sums leave through local memory, so that neighbours write together and the epilogue is compiled once.
    local SUM *spilled = (local SUM *)space;
    ROLLED for (uint pass = 0; pass < BLOCKS_M / PASS_BLOCKS; pass++) {
        local SUM *own = spilled + (warp_k * PASS_ROWS + warp_m * 16 * PASS_BLOCKS) * SPILL_PITCH;
        own += warp_n * BLOCK_COLUMNS * BLOCKS_N;
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED for (int i = 0; i < PASS_BLOCKS; i++) spill(own + i * 16 * SPILL_PITCH, &sums, i, lane);
        // The remaining sums move to the front, since registers cannot be indexed by a variable.
        EACH_SUM(BLOCKS_M - PASS_BLOCKS) sums.of[i][j][at] = sums.of[i + PASS_BLOCKS][j][at];
        barrier(CLK_LOCAL_MEM_FENCE);
        _Pragma("unroll 2") for (uint number = item; number < PASS_ROWS * B_EXTENT / 4; number += GROUP) {
            const uint row = TRANSPOSED ? number % PASS_ROWS : number / (B_EXTENT / 4);
            const uint column = 4 * (TRANSPOSED ? number / PASS_ROWS : number % (B_EXTENT / 4));
            const uint in_warp = pass * 16 * PASS_BLOCKS + row % (16 * PASS_BLOCKS);
            const INDEX x = begin_x + column, y = begin_y + row / (16 * PASS_BLOCKS) * 16 * BLOCKS_M + in_warp;
            SUMS total = *(local SUMS *)(spilled + row * SPILL_PITCH + column);
            UNROLLED for (int other = 1; other < WARPS_K; other++)
                total += *(local SUMS *)(spilled + (other * PASS_ROWS + row) * SPILL_PITCH + column);
            if (x < length_x && y < length_y) finish(ARGUMENTS, x, y, z, min(length_x - x, (INDEX)4), part, total);
        }
    }
}
