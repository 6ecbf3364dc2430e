KERNEL gather(global TYPE *out, global const TYPE *from, global const long *positions, INDEX size, INDEX per_item,
              INDEX length, INDEX count, INDEX inner, INDEX positions_per_row, INDEX offset, INDEX outer_stride,
              INDEX stride, INDEX inner_stride) {
    INDEX at = (INDEX)get_global_id(0) * per_item, end = min(at + per_item, size);
    INDEX i = at % inner, pick = at / inner % count, outer = at / inner / count;
    for (; at < end; at++) {
        INDEX position = positions[outer * positions_per_row + pick];
        position += position < 0 ? length : 0;
        out[at] = from[offset + outer * outer_stride + position * stride + i * inner_stride];
        if (++i == inner) {
            i = 0;
            if (++pick == count) pick = 0, outer++;
        }
    }
}
