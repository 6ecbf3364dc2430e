// Gaussian elimination of whole systems of up to 64 unknowns in fast memory, where a row has the matrix's `n` columns and
// then `width` right-hand sides, and rows are `pitch` apart. Rows are never exchanged: `order` lists them as they become
// pivots. A pivot of at most `tolerance` times its row's and its column's scale counts as 0.
#define MAX_SIZE 64
#define SOLVE_PARAMETERS                                                                                              \
    global GIVEN *restrict solutions, global TYPE *restrict pivots, global uchar *restrict is_singular,               \
        global const GIVEN *restrict matrices, global const GIVEN *restrict sides, INDEX count, INDEX n, INDEX width, \
        INDEX pitch, INDEX per_group, TYPE tolerance
#define IS_WEAK(pivot, scale) (fabs(pivot) <= tolerance * (scale) && tolerance * (scale) < INFINITY)
// Taking a row before others that are still unused changes the determinant's sign once for each of them.
#define SIGNED(pivot, row, used) (popcount(~(used) & ((1UL << (row)) - 1)) % 2 ? -(pivot) : (pivot))

#if GPU
// A number that is greater for the better pivot, with the row in its last bits. It has enough of the value's leading bits
// for the choice to be stable.
uint pivot_key(TYPE value, int row) {
#if IS_DOUBLE
    const uint leading = as_ulong(fabs(value)) >> 32;
#else
    const uint leading = as_uint(fabs(value));
#endif
    return max(leading & ~63u, value != 0 ? 64u : 0u) | (63 - row);
}

// A group takes `per_group` systems. Each has a team, in which `lanes` work-items share a row.
KERNEL solve_medium(SOLVE_PARAMETERS) {
    local TYPE space[SPACE], all_column_scales[GROUP];
    local uint all_keys[GROUP], weak[GROUP / 32];
    const int item = get_local_id(0), team_size = GROUP / per_group, team = item / team_size, member = item % team_size;
    const int height = n <= 32 ? 32 : 64, lanes = team_size / height, lane = member / height, row = member % height;
    const INDEX wanted = (INDEX)get_group_id(0) * per_group + team, system = min(wanted, count - 1);
    local TYPE *a = space + team * n * pitch, *own = a + row * pitch, *column_scales = all_column_scales + team * height;
    local uint *keys = all_keys + team * height;
    const bool has_row = row < n, leads_row = has_row && lane == 0;

    for (int at = member; at < n * n; at += team_size) a[at / n * pitch + at % n] = matrices[system * n * n + at];
    for (int at = member; at < n * width; at += team_size) a[at / width * pitch + n + at % width] = sides[system * n * width + at];
    if (member < height) keys[member] = 0;
    if (member == 0) weak[team] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    TYPE row_scale = 0, column_scale = 0;
    if (leads_row) {
        for (int j = 0; j < n; j++) row_scale = max(row_scale, fabs(own[j])), column_scale = max(column_scale, fabs(a[j * pitch + row]));
        column_scales[row] = column_scale;
        atomic_max(keys, pivot_key(own[0], row));
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // The step at which this row becomes the pivot.
    int step = n;
    ulong used = 0;
    for (int k = 0; k < n; k++) {
        const int best = 63 - (keys[k] & 63);
        local const TYPE *top = a + best * pitch;
        const TYPE pivot = top[k];
        if (row == best) step = k;
        if (row == best && lane == 0) {
            if (IS_WEAK(pivot, min(row_scale, column_scales[k]))) weak[team] = 1;
            if (width == 0 && wanted < count) pivots[system * n + k] = SIGNED(pivot, row, used);
        }
        used |= 1UL << best;
        if (has_row && step == n) {
            const TYPE factor = pivot == 0 ? 0 : own[k] / pivot;
            for (int j = k + 1 + lane; j < n + width; j += lanes) own[j] -= factor * top[j];
            if (lane == 0) atomic_max(keys + k + 1, pivot_key(own[k + 1], row));
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (member == 0 && wanted < count) is_singular[system] = weak[team];

    for (int k = width > 0 ? n - 1 : -1; k >= 0; k--) {
        local const TYPE *top = a + (63 - (keys[k] & 63)) * pitch;
        for (int side = lane; has_row && step <= k && side < width; side += lanes) {
            const TYPE known = top[n + side] / top[k];
            if (step < k) own[n + side] -= own[k] * known;
            else if (wanted < count) solutions[(system * n + k) * width + side] = known;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
#else
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define VECTOR JOIN(TYPE, 8)

// A work-item takes `per_group` systems in turn, and goes along their rows in vectors of 8.
KERNEL solve_medium(SOLVE_PARAMETERS) {
    local VECTOR space[SPACE / 8];
    local TYPE *a = (local TYPE *)space;
    const INDEX vectors = pitch / 8, first = (INDEX)get_global_id(0) * per_group;
    for (INDEX system = first; system < min(first + per_group, count); system++) {
        TYPE row_scales[MAX_SIZE], column_scales[MAX_SIZE];
        int order[MAX_SIZE];
        for (int i = 0; i < n; i++) column_scales[i] = 0, order[i] = i;
        for (int i = 0; i < n; i++) {
            TYPE scale = 0;
            space[(i + 1) * vectors - 1] = 0;
            for (int j = 0; j < n; j++) {
                const TYPE value = matrices[(system * n + i) * n + j], size = fabs(value);
                a[i * pitch + j] = value;
                scale = size > scale ? size : scale;
                column_scales[j] = size > column_scales[j] ? size : column_scales[j];
            }
            for (int side = 0; side < width; side++) a[i * pitch + n + side] = sides[(system * n + i) * width + side];
            row_scales[i] = scale;
        }

        bool is_weak = false;
        ulong used = 0;
        for (int k = 0; k < n; k++) {
            int place = k;
            TYPE largest = fabs(a[order[k] * pitch + k]);
            for (int i = k + 1; i < n; i++) {
                const TYPE size = fabs(a[order[i] * pitch + k]);
                place = size > largest ? i : place;
                largest = size > largest ? size : largest;
            }
            const int best = order[place];
            order[place] = order[k], order[k] = best;
            const TYPE pivot = a[best * pitch + k];
            is_weak |= IS_WEAK(pivot, min(row_scales[best], column_scales[k]));
            if (width == 0) pivots[system * n + k] = SIGNED(pivot, best, used);
            used |= 1UL << best;
            // The first vector also changes columns that are done with.
            for (int i = k + 1; i < n && pivot != 0; i++) {
                const TYPE factor = a[order[i] * pitch + k] / pivot;
                _Pragma("nounroll") for (int v = (k + 1) / 8; v < vectors; v++)
                    space[order[i] * vectors + v] -= factor * space[best * vectors + v];
            }
        }
        is_singular[system] = is_weak;

        for (int side = 0; side < width; side++) {
            TYPE known[MAX_SIZE];
            for (int k = n - 1; k >= 0; k--) {
                local const TYPE *row = a + order[k] * pitch;
                TYPE rest = row[n + side];
                for (int j = n - 1; j > k; j--) rest -= row[j] * known[j];
                solutions[(system * n + k) * width + side] = known[k] = rest / row[k];
            }
        }
    }
}
#endif
