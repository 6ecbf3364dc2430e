// A CPU's sort of long rows. Each work-item sorts one run of a row, and then pairs of runs are merged until one is left.
// Keys and their `origins`, the positions that they came from, move together. Both steps are stable.
#define ORDER(key) RANK(KEY, key)
// A bucket of at most this many keys is finished by insertion.
#define FEW 24
#define MAX_DIGIT_BITS 11
#if POSITIONS
#define PUT(to, at, from, source) to##_keys[at] = from##_keys[source], to##_origins[at] = from##_origins[source]
#else
#define PUT(to, at, from, source) to##_keys[at] = from##_keys[source]
#endif
#define BUFFERS(name) global KEY *restrict name##_keys, global uint *restrict name##_origins

// Moves keys from `spare` to `own`, each to its place among those before it.
static void insert_all(BUFFERS(own), BUFFERS(spare), uint begin, uint end) {
    for (uint next = begin; next < end; next++) {
        const KEY order = ORDER(spare_keys[next]);
        uint at = next;
        for (; at > begin && ORDER(own_keys[at - 1]) > order; at--) PUT(own, at, own, at - 1);
        PUT(own, at, spare, next);
    }
}

// A radix sort from the leading bits down. It splits each bucket by the bits in which that bucket's keys differ, so that
// it needs few passes however the keys are spread. `stack` holds the buckets that are still to be split.
KERNEL sort_runs(BUFFERS(own), BUFFERS(spare), global uint2 *restrict stack, global const KEY *restrict values, INDEX length,
                 INDEX run, INDEX runs, INDEX is_descending) {
    const INDEX row = (INDEX)get_global_id(0) / runs, first = ((INDEX)get_global_id(0) - row * runs) * run;
    const INDEX base = row * length + first;
    const KEY flip = is_descending ? ALL : 0;
    const uint count = min(run, length - first);
    own_keys += base, spare_keys += base, stack += (INDEX)get_global_id(0) * (run / FEW + 1);
    if (POSITIONS) own_origins += base, spare_origins += base;
    for (uint at = 0; at < count; at++) own_keys[at] = TO_KEY(KEY, values[base + at]);
    for (uint at = 0; POSITIONS && at < count; at++) own_origins[at] = first + at;

    uint ends[1 << MAX_DIGIT_BITS];
    stack[0] = (uint2)(0, count);
    for (uint waiting = 1; waiting > 0;) {
        const uint begin = stack[--waiting].x, end = stack[waiting].y;
        KEY least = ALL, greatest = 0;
        for (uint at = begin; at < end; at++) {
            const KEY order = ORDER(own_keys[at]);
            least = order < least ? order : least;
            greatest = order > greatest ? order : greatest;
        }
        if (least == greatest) continue;
        // About one digit for each key. A bucket that outgrows the cache takes fewer, as each is a place being written.
        const int bits = end - begin > 1 << 19 ? 8 : min(32 - (int)clz(end - begin), MAX_DIGIT_BITS);
        const int shift = max(64 - (int)clz((ulong)(greatest - least)) - bits, 0);
#define DIGIT(key) (uint)((ORDER(key) - least) >> shift)
        const uint digits = (uint)((greatest - least) >> shift) + 1;
        for (uint digit = 0; digit < digits; digit++) ends[digit] = 0;
        for (uint at = begin; at < end; at++) ends[DIGIT(own_keys[at])]++;
        uint largest = 0;
        for (uint digit = 0, start = begin; digit < digits; digit++) {
            const uint size = ends[digit];
            largest = size > largest ? size : largest;
            ends[digit] = start;
            start += size;
        }
        for (uint at = begin; at < end; at++) {
            const uint to = ends[DIGIT(own_keys[at])]++;
            PUT(spare, to, own, at);
        }

        // Neighbouring small buckets are finished together.
        uint unfinished = begin;
        for (uint digit = 0, start = begin; largest > FEW && digit < digits; start = ends[digit++]) {
            if (ends[digit] - start <= FEW) continue;
            insert_all(own_keys, own_origins, spare_keys, spare_origins, unfinished, start);
            for (uint at = start; at < ends[digit]; at++) PUT(own, at, spare, at);
            if (shift > 0) stack[waiting++] = (uint2)(start, ends[digit]);
            unfinished = ends[digit];
        }
        insert_all(own_keys, own_origins, spare_keys, spare_origins, unfinished, end);
    }
}

// A work-item writes `share` keys of a merged pair of runs, each of which has `run` keys or ends with the row.
KERNEL merge_runs(BUFFERS(merged), BUFFERS(given), INDEX length, INDEX run, INDEX share, INDEX shares) {
    const INDEX row = (INDEX)get_global_id(0) / shares, first = ((INDEX)get_global_id(0) - row * shares) * share;
    const INDEX base = row * length, pair = first / run / 2 * 2 * run, done = first - pair;
    const INDEX left_count = min(run, length - pair), right_count = min(run, length - pair - left_count);
    const INDEX left_begin = base + pair, right_begin = left_begin + left_count, right_end = right_begin + right_count;
    // A binary search for how many of the keys before this share come from the left run.
    INDEX low = max(done - right_count, (INDEX)0), high = min(done, left_count);
    while (low < high) {
        const INDEX middle = low + (high - low) / 2;
        if (ORDER(given_keys[left_begin + middle]) <= ORDER(given_keys[right_begin + done - middle - 1])) low = middle + 1;
        else high = middle;
    }
    INDEX left = left_begin + low, right = right_begin + done - low, to = base + first;
    const INDEX end = to + min(share, length - first);
    for (; to < end && left < right_begin && right < right_end; to++) {
        // Without a branch, which a CPU could not predict.
        const INDEX is_right = ORDER(given_keys[right]) < ORDER(given_keys[left]), source = left + (-is_right & (right - left));
        PUT(merged, to, given, source);
        right += is_right, left += 1 - is_right;
    }
    for (INDEX source = left < right_begin ? left : right; to < end; to++, source++) PUT(merged, to, given, source);
}

// Turns `share` sorted keys back into values, in place.
KERNEL restore_values(global KEY *keys, INDEX size, INDEX share, INDEX is_descending) {
    const KEY flip = is_descending ? ALL : 0;
    const INDEX first = (INDEX)get_global_id(0) * share, end = first + min(share, size - first);
    for (INDEX at = first; at < end; at++) keys[at] = FROM_KEY(KEY, keys[at]);
}
