// A group takes one sample of one direction through all steps. The states stay in local memory. Each work-item has COLUMNS
// columns of the weights. It keeps their first KEPT rows in registers, and in each step fetches the others, AHEAD at a time.
#define WIDTH (GATES * SIZE)
#define UNROLLED _Pragma("unroll")
#define EACH(at, count) for (int at = get_local_id(0); at < count; at += GROUP)
#define EACH_COLUMN(own) UNROLLED for (int own = 0; own < COLUMNS; own++)
// Work-items past the last column repeat it.
#define COLUMN(own) min((int)get_local_id(0) + own * GROUP, WIDTH - 1)
#define GATE(number) (share[number * SIZE + at] + sums[number * SIZE + at])
#define SIGMOID(x) (1 / (1 + exp(-(x))))

KERNEL run_recurrent(global TYPE *restrict all_hidden, global TYPE *restrict last_hidden, global TYPE *restrict last_memory, global const TYPE *restrict shares, global const TYPE *restrict weights, global const TYPE *restrict biases, global const TYPE *restrict first_hidden, global const TYPE *restrict first_memory, global const int *restrict lengths, INDEX times, INDEX batch, INDEX directions) {
    const INDEX state = get_group_id(0), direction = state / batch, sample = state % batch;
    local TYPE hidden[SIZE], memory[SIZE], sums[WIDTH];
    weights += direction * SIZE * WIDTH;
    EACH(at, SIZE) hidden[at] = first_hidden[state * SIZE + at], memory[at] = first_memory[state * SIZE + at];
    TYPE kept[KEPT + 1][COLUMNS];
    UNROLLED for (int at = 0; at < KEPT; at++) EACH_COLUMN(own) kept[at][own] = weights[at * WIDTH + COLUMN(own)];
    for (INDEX step = 0; step < times; step++) {
        const INDEX time = direction == 0 ? step : times - 1 - step, row = (time * batch + sample) * directions + direction;
        const bool is_active = (long)time < lengths[sample];
        global const TYPE *share = shares + row * WIDTH;
        barrier(CLK_LOCAL_MEM_FENCE);
        TYPE totals[COLUMNS];
        EACH_COLUMN(own) totals[own] = biases[direction * WIDTH + COLUMN(own)];
        UNROLLED for (int at = 0; at < KEPT; at++) EACH_COLUMN(own) totals[own] = fma(hidden[at], kept[at][own], totals[own]);
        for (int first = KEPT; first < SIZE; first += AHEAD) {
            TYPE fetched[AHEAD][COLUMNS];
            UNROLLED for (int at = 0; at < AHEAD; at++)
                EACH_COLUMN(own) fetched[at][own] = weights[min(first + at, SIZE - 1) * WIDTH + COLUMN(own)];
            UNROLLED for (int at = 0; at < AHEAD; at++)
                if (first + at < SIZE) EACH_COLUMN(own) totals[own] = fma(hidden[first + at], fetched[at][own], totals[own]);
        }
        EACH_COLUMN(own) if (get_local_id(0) + own * GROUP < WIDTH) sums[COLUMN(own)] = totals[own];
        barrier(CLK_LOCAL_MEM_FENCE);
        EACH(at, SIZE) {
            if (is_active) {
#if GATES == 4
                memory[at] = SIGMOID(GATE(2)) * memory[at] + SIGMOID(GATE(0)) * tanh(GATE(3));
                hidden[at] = SIGMOID(GATE(1)) * tanh(memory[at]);
#else
                const TYPE candidate = tanh(share[2 * SIZE + at] + SIGMOID(GATE(1)) * sums[2 * SIZE + at]);
                hidden[at] = (hidden[at] - candidate) * SIGMOID(GATE(0)) + candidate;
#endif
            }
            all_hidden[row * SIZE + at] = is_active ? hidden[at] : 0;
        }
    }
    EACH(at, SIZE) last_hidden[state * SIZE + at] = hidden[at], last_memory[state * SIZE + at] = memory[at];
}
