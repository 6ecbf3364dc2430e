// Gaussian elimination with partial pivoting, in Crout's order within a block of columns. Each matrix has `n` rows and
// `width` columns, of which those from `n` on are right-hand sides. The block begins at `start`, and its present panel
// has `count` columns from `first` on.
#define PANEL 16
#define PANEL_PARAMETERS global TYPE *matrices, INDEX n, INDEX width, INDEX start, INDEX first, INDEX count

// Brings the panel up to date with the block's earlier columns.
KERNEL update_panel(PANEL_PARAMETERS, INDEX strips) {
    INDEX unit = get_group_id(0), column = unit / strips % count, strip = unit % strips;
    global TYPE *matrix = matrices + unit / strips / count * width * n, *own = matrix + (first + column) * n;
#if GPU
    INDEX row = first + strip * GROUP + get_local_id(0);
    if (row >= n) return;
    TYPE sum = 0;
    for (INDEX k = start; k < first; k += PANEL) {
        UNROLLED for (int i = 0; i < PANEL; i++) sum += matrix[(k + i) * n + row] * own[k + i];
    }
    own[row] -= sum;
#else
    subtract(own, matrix + start * n, n, own + start, first - start, first, n);
#endif
}

// A group factors one panel. `pivots` get the sign of their exchange, and `scales` follow their rows. `moves` gets the
// rows that the exchanges touch, and then the row that each takes its values from.
KERNEL factor_panel(PANEL_PARAMETERS, global TYPE *pivots, global TYPE *scales, global int *moves) {
    INDEX matrix = get_group_id(0);
    global TYPE *panel = matrices + (matrix * width + first) * n;
    local TYPE top[PANEL];
    local int chosen[PANEL];
    int item = get_local_id(0);
    pivots += matrix * n, scales += matrix * n, moves += matrix * 4 * PANEL;
#if GPU
    local TYPE sizes[GROUP + 16], upper[PANEL][PANEL + 1];
    local int places[GROUP + 16];
    TYPE divisor = 1;
#endif
    for (int j = 0; j < count; j++) {
        global TYPE *own = panel + j * n;
        int diagonal = first + j, best = diagonal;
        TYPE largest = -1;
#if GPU
        // The column before is divided by its pivot on the way. Several rows are in flight at once.
        for (int base = diagonal + item; base < n; base += 4 * GROUP) {
            int row[4];
            TYPE value[4], last[4];
            UNROLLED for (int i = 0; i < 4; i++) {
                row[i] = min(base + i * GROUP, (int)n - 1);
                value[i] = own[row[i]], last[i] = j > 0 ? own[row[i] - n] : 0;
            }
            for (int k = 0; k < j - 1; k += 7) {
                TYPE known[7][4];
                UNROLLED for (int more = 0; more < 7; more++) {
                    UNROLLED for (int i = 0; i < 4; i++) known[more][i] = k + more < j - 1 ? panel[(k + more) * n + row[i]] : 0;
                }
                UNROLLED for (int more = 0; more < 7; more++) {
                    TYPE factor = k + more < j - 1 ? upper[k + more][j] : 0;
                    UNROLLED for (int i = 0; i < 4; i++) value[i] -= known[more][i] * factor;
                }
            }
            UNROLLED for (int i = 0; i < 4; i++) {
                if (base + i * GROUP < n) {
                    if (j > 0) own[row[i] - n] = last[i] /= divisor, own[row[i]] = value[i] -= last[i] * upper[j - 1][j];
                    if (fabs(value[i]) > largest) largest = fabs(value[i]), best = row[i];
                }
            }
        }
#define COMPARE(at) if (sizes[at] > largest) largest = sizes[at], best = places[at];
        sizes[item] = largest, places[item] = best;
        FENCE;
        if (item < 16) {
            UNROLLED for (int other = 16; other < GROUP; other += 16) COMPARE(item + other)
            sizes[GROUP + item] = largest, places[GROUP + item] = best;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item <= first - start + count) {
            largest = -2;
            UNROLLED for (int other = 0; other < 16; other++) COMPARE(GROUP + other)
        }
#else
        subtract(own, panel, n, own + first, j, diagonal, n);
        for (int row = diagonal; row < n; row++)
            if (fabs(own[row]) > largest) largest = fabs(own[row]), best = row;
#endif
        // In the block's earlier columns too.
        for (int column = item - (first - start); column <= count; column += GROUP) {
            global TYPE *values = column < count ? panel + column * n : scales;
            TYPE raised = values[best];
            values[best] = values[diagonal], values[diagonal] = raised;
            if (column >= 0 && column < count) top[column] = raised;
            if (column == j) chosen[j] = best, pivots[diagonal] = best == diagonal ? raised : -raised;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#if GPU
        divisor = top[j] == 0 ? 1 : top[j];
        if (item > j && item < count) {
            TYPE value = top[item];
            UNROLLED for (int k = 0; k < PANEL - 2; k++) value -= k < j ? top[k] * upper[k][item] : 0;
            panel[item * n + diagonal] = upper[j][item] = value;
        }
        FENCE;
#else
        for (int column = j + 1; column < count; column++)
            for (int k = 0; k < j; k++) panel[column * n + diagonal] -= top[k] * panel[column * n + first + k];
        TYPE divisor = top[j] == 0 ? 1 : top[j];
        for (int row = diagonal + 1; row < n; row++) own[row] /= divisor;
#endif
    }
#if GPU
    for (int row = first + count + item; row < n; row += GROUP) panel[(count - 1) * n + row] /= divisor;
#endif
    for (int move = item; move < 2 * PANEL; move += GROUP) {
        int j = min(move % PANEL, (int)count - 1), row = move < PANEL ? first + j : chosen[j];
        moves[move] = row;
        for (int k = count - 1; k >= 0; k--) row = row == first + k ? chosen[k] : row == chosen[k] ? first + k : row;
        moves[2 * PANEL + move] = row;
    }
}

// Exchanges the rows of the columns to the right of the panel, and gives them their rows of U.
KERNEL apply_panel(PANEL_PARAMETERS, global const int *moves, INDEX units) {
    INDEX others = width - first - count;
#if GPU
    local TYPE solved[GROUP];
    int i = get_local_id(0) % PANEL;
    INDEX unit = min((INDEX)get_global_id(0) / PANEL, units - 1);
#else
    for (INDEX unit = (INDEX)get_global_id(0) * 64, last = min(unit + 64, units); unit < last; unit++) {
#endif
        global TYPE *matrix = matrices + unit / others * width * n, *own = matrix + (first + count + unit % others) * n;
        global const int *own_moves = moves + unit / others * 4 * PANEL;
#if GPU
        bool is_live = (INDEX)get_global_id(0) / PANEL < units && i < count;
        INDEX row = own_moves[i], lowered = own_moves[PANEL + i];
        TYPE value = own[own_moves[2 * PANEL + i]], displaced = own[own_moves[3 * PANEL + i]], lower[PANEL];
        UNROLLED for (int k = 0; k < PANEL; k++) lower[k] = k < i && is_live ? matrix[(first + k) * n + row] : 0;
        for (INDEX k = start; k < first; k += PANEL) {
            UNROLLED for (int more = 0; more < PANEL; more++) value -= matrix[(k + more) * n + row] * own[k + more];
        }
        UNROLLED for (int k = 0; k < PANEL; k++) {
            if (i == k) solved[get_local_id(0)] = value;
            FENCE;
            if (k < i) value -= lower[k] * solved[get_local_id(0) - i + k];
        }
        if (is_live && lowered >= first + count) own[lowered] = displaced;
        if (is_live) own[row] = value;
#else
        TYPE values[2 * PANEL];
        for (int move = 0; move < 2 * PANEL; move++) values[move] = own[own_moves[2 * PANEL + move]];
        for (int move = 0; move < 2 * PANEL; move++) own[own_moves[move]] = values[move];
        subtract(own, matrix + start * n, n, own + start, first - start, first, first + count);
        for (INDEX k = first; k < first + count; k++) {
            TYPE known = own[k];
            for (INDEX row = k + 1; row < first + count; row++) own[row] -= matrix[k * n + row] * known;
        }
    }
#endif
}

// Solves the block's own triangle of U for one right-hand side, whose `count` values are in `given`.
KERNEL substitute(PANEL_PARAMETERS, global TYPE *solutions, global const TYPE *given) {
    INDEX side = get_group_id(0);
    global const TYPE *upper = matrices + (side / (width - n) * width + first) * n + first;
    solutions += side * n + first, given += side * count;
#if GPU
    local TYPE solved[GROUP];
    int i = min((INDEX)get_local_id(0), count - 1);
    TYPE value = given[i], factor = upper[(count - 1) * n + i];
    for (int j = count - 1; j >= 0; j--) {
        TYPE next = upper[max(j - 1, 0) * n + i];
        if (get_local_id(0) == j) solutions[j] = solved[j] = value / factor;
        barrier(CLK_LOCAL_MEM_FENCE);
        value -= factor * solved[j];
        factor = next;
    }
#else
    for (int i = 0; i < count; i++) solutions[i] = given[i];
    for (int j = count - 1; j >= 0; j--) {
        solutions[j] /= upper[j * n + j];
        subtract(solutions, upper + j * n, 0, solutions + j, 1, 0, j);
    }
#endif
}
