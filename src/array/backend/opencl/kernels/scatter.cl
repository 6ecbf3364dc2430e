// Copies each of some rows to its position in a table. A work-item takes `per_item` elements in a row. No two rows have the
// same position, and one with a negative position is left out.
KERNEL scatter_rows(global TYPE *restrict table, global const TYPE *restrict rows, global const POSITION *restrict positions,
                    INDEX offset, INDEX size, INDEX columns, INDEX per_item) {
    INDEX at = (INDEX)get_global_id(0) * per_item;
    const INDEX end = min(at + per_item, size);
    for (INDEX row = at / columns; at < end; row++) {
        const INDEX shift = offset + ((INDEX)positions[row] - row) * columns, row_end = min((row + 1) * columns, end);
        for (; at < row_end && positions[row] >= 0; at++) table[shift + at] = rows[at];
        at = row_end;
    }
}

#if IS_ADDING
// Adds a few rows to those at their positions. A work-item takes `per_item` columns of one row. The first row for each
// position adds up all rows for it, in their order.
KERNEL add_rows(global TYPE *restrict table, global const TYPE *restrict rows, global const POSITION *restrict positions,
                INDEX offset, INDEX count, INDEX columns, INDEX per_item, INDEX first_position) {
    const INDEX strips = (columns + per_item - 1) / per_item, row = (INDEX)get_global_id(0) / strips;
    const INDEX begin = ((INDEX)get_global_id(0) - row * strips) * per_item, width = min(per_item, columns - begin);
    if (row >= count) return;
    positions += first_position;
    const POSITION position = positions[row];
    int earlier = 0, later = 0;
    for (INDEX other = 0; other < count; other++) {
        earlier += positions[other] == position & other < row;
        later += positions[other] == position & other > row;
    }
    if (earlier > 0) return;
    for (INDEX column = begin; column < begin + width; column++) {
        SUM sum = rows[row * columns + column];
        for (INDEX other = row + 1, left = later; left > 0; other++)
            if (positions[other] == position) sum += rows[other * columns + column], left--;
        table[offset + (INDEX)position * columns + column] += sum;
    }
}
#endif
