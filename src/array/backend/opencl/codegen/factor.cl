// How a slab of factor SIDE gets into local memory. Each work-item carries some vectors, known by their numbers.
#define SIDE_VECTORS (SIDE_EDGE * SLAB / SIDE_WIDTH)
#define SIDE_TURNS ((SIDE_VECTORS + GROUP - 1) / GROUP)
#define SIDE_ALONG_DEPTH (SIDE_DEEP && SIDE_PACKED)
#define SIDE_GAP (SIDE_PACKED ? 1 : SIDE_EDGE / SIDE_WIDTH)
#define SIDE_RUN (SIDE_DEEP ? SLAB / (SIDE_PACKED ? SIDE_WIDTH : 1) : SIDE_EDGE / SIDE_WIDTH)
#define SIDE_IN_RUN(number) ((number) % SIDE_RUN * (SIDE_PACKED ? SIDE_WIDTH : 1))
#define SIDE_EDGE_OF(number) (SIDE_DEEP ? (number) / SIDE_RUN : SIDE_IN_RUN(number))
#define SIDE_DEPTH_OF(number) (SIDE_DEEP ? SIDE_IN_RUN(number) : (number) / SIDE_RUN)
#define SIDE_LIES_DEEP (TENSOR && SIDE_DEEP)
#define SIDE_AT(edge, k) (SIDE_LIES_DEEP ? (edge) * SIDE_PITCH + (k) : (k) * SIDE_PITCH + (k) / 4 * SIDE_SKEW + (edge))

// Starts to read the slab at `from`. Places past an end repeat the last, but with `is_cut` those past the depth are 0.
INLINE void fetch_SIDE(PARAMETERS, SIDE_VECTOR *held, local STAGED *stage, INDEX begin, INDEX length, INDEX from,
                       INDEX end, INDEX z, bool is_cut) {
    UNROLLED for (uint turn = 0; turn < SIDE_TURNS; turn++) {
        const uint number = (turn * GROUP + (uint)get_local_id(0) % GROUP) % SIDE_VECTORS;
        const INDEX whole = ~(INDEX)(SIDE_WIDTH - 1), k = from + SIDE_DEPTH_OF(number);
        const INDEX edge = min(begin + SIDE_EDGE_OF(number), SIDE_PACKED && !SIDE_DEEP ? (length - 1) & whole : length - 1);
        const INDEX x = SIDE_ALONG_DEPTH ? min(k, (end - 1) & whole) : edge, y = SIDE_ALONG_DEPTH ? edge : min(k, end - 1);
        const int inside = k >= end ? 0 : SIDE_ALONG_DEPTH ? min(end - k, (INDEX)SIDE_WIDTH) : SIDE_WIDTH;
#if SIDE_DIRECT
        if (SIDE_VECTORS >= GROUP || get_local_id(0) < SIDE_VECTORS)
            copy_later(stage + SIDE_AT(SIDE_EDGE_OF(number), SIDE_DEPTH_OF(number)),
                       find_SIDE(ARGUMENTS, x, y, z, SIDE_WIDTH), is_cut ? inside * BYTES : 16);
#else
        const int live = SIDE_PACKED ? SIDE_WIDTH : min((length - x + SIDE_GAP - 1) / SIDE_GAP, (INDEX)SIDE_WIDTH);
        held[turn] = read_SIDE(ARGUMENTS, x, y, z, live);
        UNROLLED for (int lane = 0; lane < SIDE_WIDTH; lane++)
            if (is_cut && lane >= inside) ((STAGED *)(held + turn))[lane] = 0;
#endif
    }
}

INLINE void put_SIDE(const SIDE_VECTOR *held, local STAGED *stage) {
    UNROLLED for (uint turn = 0; turn < SIDE_TURNS; turn++) {
        const uint number = turn * GROUP + (uint)get_local_id(0) % GROUP;
        const uint edge = SIDE_EDGE_OF(number), k = SIDE_DEPTH_OF(number);
        if (SIDE_DIRECT || number >= SIDE_VECTORS) continue;
        local STAGED *to = stage + SIDE_AT(edge, k);
#if SIDE_PACKED && SIDE_DEEP == SIDE_LIES_DEEP
        *(local SIDE_VECTOR *)to = held[turn];
#else
        UNROLLED for (int lane = 0; lane < SIDE_WIDTH; lane++)
            to[SIDE_ALONG_DEPTH ? SIDE_AT(0, lane) : SIDE_AT(lane * SIDE_GAP, 0)] = ((const STAGED *)(held + turn))[lane];
#endif
    }
}

#if TENSOR
// A work-item's words of 16 places on the edge by one step. The quarters come in the order that the product takes.
INLINE void read_words_SIDE(WORD *words, local const STAGED *block, uint lane) {
#define FAR_EDGE(quarter) (SIDE_IS_SECOND ? (quarter) / 2 : (quarter) % 2) * 8
#define FAR_DEPTH(quarter) (SIDE_IS_SECOND ? (quarter) % 2 : (quarter) / 2) * (STRIDE / 2)
#if BYTES == 8
    UNROLLED for (int word = 0; word < 2; word++) words[word] = block[SIDE_AT(word * 8 + lane / 4, lane % 4)];
#elif SIDE_DEEP
    READ_QUARTERS("", words, block + SIDE_AT(FAR_EDGE(lane / 8) + lane % 8, FAR_DEPTH(lane / 8)));
#elif BYTES == 2
    READ_QUARTERS(".trans", words, block + SIDE_AT(FAR_EDGE(lane / 8), FAR_DEPTH(lane / 8) + lane % 8));
#else
    block += SIDE_AT(lane / 4, lane % 4 * (4 / BYTES));
    UNROLLED for (int word = 0; word < 4; word++) {
        local const STAGED *first = block + SIDE_AT(FAR_EDGE(word), FAR_DEPTH(word));
#if BYTES == 4
        words[word] = as_uint(*first);
#else
        words[word] = as_uint((uchar4)(first[0], first[SIDE_PITCH], first[2 * SIDE_PITCH], first[3 * SIDE_PITCH]));
#endif
    }
#endif
#if BYTES == 4
    UNROLLED for (int word = 0; word < 4; word++) words[word] = to_tf32(words[word]);
#endif
#undef FAR_EDGE
#undef FAR_DEPTH
}
#endif

