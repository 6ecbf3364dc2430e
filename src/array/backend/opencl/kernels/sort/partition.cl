// Quickselect, with a work-item for each row. It goes on only into the parts that hold a wanted place.
#define FEWEST 12

// Moves the keys up to `limit` to the front, without a branch, and tells where they end.
static INDEX split(global KEY *keys, INDEX from, INDEX to, KEY limit) {
    for (INDEX at = from; at < to; at++) {
        const KEY key = keys[at];
        keys[at] = keys[from], keys[from] = key;
        from += key <= limit;
    }
    return from;
}

static KEY any_key(global const KEY *keys, INDEX from, INDEX to, ulong *seed) {
    *seed = *seed * 6364136223846793005UL + 1442695040888963407UL;
    return keys[from + ((*seed >> 32) * (to - from) >> 32)];
}

KERNEL partition(global KEY *keys, global const KEY *values, global const long *places, INDEX length, INDEX count, ulong seed) {
    const INDEX row = get_global_id(0);
    const KEY flip = 0;
    keys += row * length, values += row * length, places += row * count;
    for (INDEX at = 0; at < length; at++) keys[at] = TO_KEY(KEY, values[at]);

    // Each part that waits has a wanted place of its own.
    INDEX starts[2 * MOST_PLACES + 1] = {0}, ends[2 * MOST_PLACES + 1] = {length};
    for (int waiting = 1; waiting-- > 0;) {
        const INDEX from = starts[waiting], to = ends[waiting];
        if (to - from <= FEWEST) {
            for (INDEX next = from + 1; next < to; next++) {
                const KEY key = keys[next];
                INDEX at = next;
                for (; at > from && keys[at - 1] > key; at--) keys[at] = keys[at - 1];
                keys[at] = key;
            }
            continue;
        }
        const KEY a = any_key(keys, from, to, &seed), b = any_key(keys, from, to, &seed), c = any_key(keys, from, to, &seed);
        const KEY pivot = max(min(a, b), min(max(a, b), c));
        INDEX bounds[] = {from, split(keys, from, to, pivot), to};
        // The pivot is the largest key: its copies are in place once the smaller ones are ahead of them.
        if (bounds[1] == to) bounds[1] = bounds[2] = pivot == 0 ? from : split(keys, from, to, pivot - 1);
        for (int side = 0; side < 2; side++) {
            const long start = bounds[side], end = bounds[side + 1];
            bool is_wanted = end == length;
            for (INDEX place = 0; place < count; place++) is_wanted |= places[place] + 1 >= start && places[place] < end;
            if (is_wanted && start < end) starts[waiting] = start, ends[waiting++] = end;
        }
    }
    for (INDEX at = 0; at < length; at++) keys[at] = FROM_KEY(KEY, keys[at]);
}
