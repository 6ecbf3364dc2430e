#define BATCH(F) F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9) F(10) F(11) F(12) F(13) F(14) F(15)
#define DECLARE(n) , global const TYPE *from##n, INDEX offset##n, INDEX size##n, INDEX run##n, INDEX start##n
#define TAKE(n) case n: from = from##n + offset##n, size = size##n, run = run##n, out += start##n; break;

// Each part has `groups` work-groups. Its runs go `pitch` apart.
KERNEL concat(global TYPE *out, INDEX pitch, INDEX groups BATCH(DECLARE)) {
    global const TYPE *from = from0;
    INDEX size = 0, run = 1, part = (INDEX)get_group_id(0) / groups;
    switch (part) { BATCH(TAKE) }
#if GPU
    INDEX first = ((INDEX)get_group_id(0) - part * groups) * 4 * GROUP + get_local_id(0);
    TYPE values[4];
    for (int turn = 0; turn < 4; turn++) values[turn] = from[min(first + turn * GROUP, size - 1)];
    for (int turn = 0; turn < 4; turn++) {
        INDEX at = first + turn * GROUP;
        if (at < size) out[at + at / run * (pitch - run)] = values[turn];
    }
#else
    for (INDEX done = 0; done < size; done += run, out += pitch)
        for (INDEX at = 0; at < run; at++) out[at] = from[done + at];
#endif
}
