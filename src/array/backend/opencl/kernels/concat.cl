#define BATCH(F) F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9) F(a) F(b) F(c) F(d) F(e) F(f)
#define DECLARE(n) , global const TYPE *from##n
#define TAKE(n)                                                                                                       \
    case 0x##n:                                                                                                       \
        from = from##n + offsets.s##n, out += starts.s##n;                                                            \
        size = sizes.s##n, run = runs.s##n, apart = aparts.s##n, stride = strides.s##n, pitch = pitches.s##n;         \
        break;
#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW(a, b)
#define EACH_PART PASTE(INDEX, 16)

// Each part has `groups` work-groups. Its runs lie `apart`, and go `pitch` apart.
KERNEL concat(global TYPE *out, INDEX groups, EACH_PART offsets, EACH_PART starts, EACH_PART sizes,
              EACH_PART runs, EACH_PART aparts, EACH_PART strides, EACH_PART pitches BATCH(DECLARE)) {
    global const TYPE *from = from0;
    INDEX size = 0, run = 1, apart = 0, stride = 0, pitch = 0, part = (INDEX)get_group_id(0) / groups;
    switch (part) { BATCH(TAKE) }
#if GPU
    INDEX first = ((INDEX)get_group_id(0) - part * groups) * TURNS * GROUP + get_local_id(0);
    INDEX row = first / run, column = first - row * run, rows = GROUP / run, columns = GROUP - rows * run, to[TURNS];
    TYPE values[TURNS];
    for (int turn = 0; turn < TURNS; turn++) {
        values[turn] = from[first + turn * GROUP < size ? row * apart + column * stride : 0], to[turn] = row * pitch + column;
        row += rows, column += columns;
        if (column >= run) row++, column -= run;
    }
    for (int turn = 0; turn < TURNS; turn++)
        if (first + turn * GROUP < size) out[to[turn]] = values[turn];
#else
    for (INDEX done = 0; done < size; done += run, from += apart, out += pitch)
        for (INDEX at = 0; at < run; at++) out[at] = from[at * stride];
#endif
}
