// A group takes one sample of one direction through all steps. The states stay in local memory, and the weights in a cache.
#define WIDTH (GATES * SIZE)
#define EACH(at, count) for (int at = get_local_id(0); at < count; at += GROUP)
#define GATE(number) (share[number * SIZE + at] + sums[number * SIZE + at])
#define SIGMOID(x) (1 / (1 + exp(-(x))))

KERNEL run_recurrent(global TYPE *restrict all_hidden, global TYPE *restrict last_hidden, global TYPE *restrict last_memory, global const TYPE *restrict shares, global const TYPE *restrict weights, global const TYPE *restrict biases, global const TYPE *restrict first_hidden, global const TYPE *restrict first_memory, global const int *restrict lengths, INDEX times, INDEX batch, INDEX directions) {
    const INDEX state = get_group_id(0), direction = state / batch, sample = state % batch;
    local TYPE hidden[SIZE], memory[SIZE], sums[WIDTH];
    weights += direction * SIZE * WIDTH;
    EACH(at, SIZE) hidden[at] = first_hidden[state * SIZE + at], memory[at] = first_memory[state * SIZE + at];
    for (INDEX step = 0; step < times; step++) {
        const INDEX time = direction == 0 ? step : times - 1 - step, row = (time * batch + sample) * directions + direction;
        const bool is_active = (long)time < lengths[sample];
        global const TYPE *share = shares + row * WIDTH;
        barrier(CLK_LOCAL_MEM_FENCE);
        EACH(column, WIDTH) {
            TYPE sum = biases[direction * WIDTH + column];
            _Pragma("unroll 32") for (int at = 0; at < SIZE; at++) sum = fma(hidden[at], weights[at * WIDTH + column], sum);
            sums[column] = sum;
        }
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
