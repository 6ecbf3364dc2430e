// Householder reflections for the first `count` of a matrix's `width` columns. Those become the vectors V. `triangles`
// gets their square of R, column by column, and `couplings` the upper triangular T of Q = I - V T V'.
// The values are at most about 1, so a column whose squares would underflow counts as zero.
#define TINY (sizeof(TYPE) == 8 ? (TYPE)0x1p-120f * 0x1p-120f * 0x1p-120f * 0x1p-120f * 0x1p-120f * 0x1p-120f : 0x1p-100f)
#define LANES (GPU ? GROUP / PANEL : 1)

KERNEL reflect_panel(global TYPE *matrices, global TYPE *triangles, global TYPE *couplings, INDEX rows, INDEX width, INDEX count) {
    INDEX matrix = get_group_id(0);
    global TYPE *panel = matrices + matrix * width * rows, *triangle = triangles + matrix * count * count;
    global TYPE *coupling = couplings + matrix * count * count;
    local TYPE partial[PANEL * LANES], products[PANEL], heads[PANEL];
    int item = get_local_id(0), lane = item % LANES;
    for (int j = 0; j < count; j++) {
        global TYPE *own = panel + j * rows;
        for (int column = item / LANES; column < count; column += GROUP / LANES) {
            global const TYPE *other = panel + column * rows;
#if GPU
            TYPE sums[4] = { 0, 0, 0, 0 };
            for (INDEX base = j + 1 + lane; base < rows; base += 4 * LANES) {
                UNROLLED for (int i = 0; i < 4; i++) sums[i] += base + i * LANES < rows ? own[base + i * LANES] * other[base + i * LANES] : 0;
            }
            partial[item] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
#else
            partial[column] = product_of(own, other, j + 1, rows);
#endif
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int column = item; column < count; column += GROUP) {
            TYPE sum = 0;
            for (int other = 0; other < LANES; other++) sum += partial[column * LANES + other];
            products[column] = sum, heads[column] = panel[column * rows + j];
        }
        FENCE;
        TYPE head = heads[j], length = sqrt(head * head + products[j]);
        bool is_done = products[j] <= TINY;
        TYPE diagonal = is_done ? head : head < 0 ? length : -length;
        TYPE tau = is_done ? 0 : (diagonal - head) / diagonal, scale = is_done ? 0 : 1 / (head - diagonal);
#define PULL(column) (tau * (heads[column] + scale * products[column]))
        for (int column = item; column < count; column += GROUP) {
            TYPE sum = 0;
            for (int k = column; k < j; k++) sum -= coupling[column * count + k] * PULL(k);
            coupling[column * count + j] = column == j ? tau : sum;
            triangle[column * count + j] = column < j ? 0 : column == j ? diagonal : heads[column] - PULL(column);
            if (column >= j) panel[column * rows + j] = column == j;
        }
#if GPU
        for (INDEX row = j + 1 + item; row < rows; row += GROUP) {
            TYPE value = own[row] * scale, others[PANEL];
            UNROLLED for (int column = 1; column < PANEL; column++)
                if (column > j && column < count) others[column] = panel[column * rows + row];
            UNROLLED for (int column = 1; column < PANEL; column++)
                if (column > j && column < count) panel[column * rows + row] = others[column] - PULL(column) * value;
            own[row] = value;
        }
#else
        for (INDEX row = j + 1; row < rows; row++) own[row] *= scale;
        for (int column = j + 1; column < count; column++) {
            global TYPE *other = panel + column * rows;
            TYPE pull = PULL(column);
            INDEX row = j + 1;
            for (; VECTORS && row + 16 <= rows; row += 16) AT(other + row) -= pull * AT(own + row);
            for (; row < rows; row++) other[row] -= pull * own[row];
        }
#endif
        FENCE;
    }
}
