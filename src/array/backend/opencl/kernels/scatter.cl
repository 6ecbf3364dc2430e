// Copies each of some rows to its position in a table. A work-item takes `per_item` elements in a row. Rows for the same
// position are equal, so it does not matter which is written last.
KERNEL scatter_rows(global TYPE *restrict table, global const TYPE *restrict rows, global const POSITION *restrict positions,
                    INDEX offset, INDEX size, INDEX columns, INDEX per_item) {
    INDEX at = (INDEX)get_global_id(0) * per_item;
    const INDEX end = min(at + per_item, size);
    for (INDEX row = at / columns; at < end; row++) {
        const INDEX shift = offset + ((INDEX)positions[row] - row) * columns, row_end = min((row + 1) * columns, end);
        for (; at < row_end; at++) table[shift + at] = rows[at];
    }
}
