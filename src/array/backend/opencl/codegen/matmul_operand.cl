// Copies one K tile of an operand into local memory. This file is included once for A and once for B.
// A position in the tile is `k` and `mn`, which is a row of A or a column of B. The tile's vectors are numbered, and
// each work-item copies every GROUP-th of them.
#define SIDE_VECTORS (SIDE_EXTENT * K_TILE / SIDE_WIDTH)
#define SIDE_COPIES ((SIDE_VECTORS + GROUP - 1) / GROUP)
#define SIDE_ALONG_K (SIDE_K_MAJOR && SIDE_PACKED)
#define SIDE_GAP (SIDE_PACKED ? 1 : SIDE_EXTENT / SIDE_WIDTH)
#define SIDE_RUN (SIDE_K_MAJOR ? K_TILE / (SIDE_PACKED ? SIDE_WIDTH : 1) : SIDE_EXTENT / SIDE_WIDTH)
#define SIDE_IN_RUN(number) ((number) % SIDE_RUN * (SIDE_PACKED ? SIDE_WIDTH : 1))
#define SIDE_MN_OF(number) (SIDE_K_MAJOR ? (number) / SIDE_RUN : SIDE_IN_RUN(number))
#define SIDE_K_OF(number) (SIDE_K_MAJOR ? SIDE_IN_RUN(number) : (number) / SIDE_RUN)
#define SIDE_STAGED_K_MAJOR (TENSOR && SIDE_K_MAJOR)
#define SIDE_AT(mn, k) (SIDE_STAGED_K_MAJOR ? (mn) * SIDE_PITCH + (k) : (k) * SIDE_PITCH + (k) / 4 * SIDE_SKEW + (mn))

// Starts to read the K tile at `from`, into `held` or straight into `stage`. Positions past an end repeat the last
// element, but with `is_cut` those past the end of K are 0.
INLINE void fetch_SIDE(PARAMETERS, SIDE_VECTOR *held, local STAGED *stage, INDEX begin, INDEX length, INDEX from,
                       INDEX end, INDEX z, bool is_cut) {
    UNROLLED for (uint copy = 0; copy < SIDE_COPIES; copy++) {
        const uint number = (copy * GROUP + (uint)get_local_id(0) % GROUP) % SIDE_VECTORS;
        const INDEX whole = ~(INDEX)(SIDE_WIDTH - 1), k = from + SIDE_K_OF(number);
        const INDEX mn = min(begin + SIDE_MN_OF(number), SIDE_PACKED && !SIDE_K_MAJOR ? (length - 1) & whole : length - 1);
        const INDEX x = SIDE_ALONG_K ? min(k, (end - 1) & whole) : mn, y = SIDE_ALONG_K ? mn : min(k, end - 1);
        const int inside = k >= end ? 0 : SIDE_ALONG_K ? min(end - k, (INDEX)SIDE_WIDTH) : SIDE_WIDTH;
#if SIDE_DIRECT
        if (SIDE_VECTORS >= GROUP || get_local_id(0) < SIDE_VECTORS)
            copy_later(stage + SIDE_AT(SIDE_MN_OF(number), SIDE_K_OF(number)),
                       find_SIDE(ARGUMENTS, x, y, z, SIDE_WIDTH), is_cut ? inside * BYTES : 16);
#else
        const int live = SIDE_PACKED ? SIDE_WIDTH : min((length - x + SIDE_GAP - 1) / SIDE_GAP, (INDEX)SIDE_WIDTH);
        held[copy] = read_SIDE(ARGUMENTS, x, y, z, live);
        UNROLLED for (int lane = 0; lane < SIDE_WIDTH; lane++)
            if (is_cut && lane >= inside) ((STAGED *)(held + copy))[lane] = 0;
#endif
    }
}

// Moves the vectors that fetch_SIDE() left in registers into local memory.
INLINE void put_SIDE(const SIDE_VECTOR *held, local STAGED *stage) {
    UNROLLED for (uint copy = 0; copy < SIDE_COPIES; copy++) {
        const uint number = copy * GROUP + (uint)get_local_id(0) % GROUP;
        const uint mn = SIDE_MN_OF(number), k = SIDE_K_OF(number);
        if (SIDE_DIRECT || number >= SIDE_VECTORS) continue;
        local STAGED *to = stage + SIDE_AT(mn, k);
#if SIDE_PACKED && SIDE_K_MAJOR == SIDE_STAGED_K_MAJOR
        *(local SIDE_VECTOR *)to = held[copy];
#else
        UNROLLED for (int lane = 0; lane < SIDE_WIDTH; lane++)
            to[SIDE_ALONG_K ? SIDE_AT(0, lane) : SIDE_AT(lane * SIDE_GAP, 0)] = ((const STAGED *)(held + copy))[lane];
#endif
    }
}

#if TENSOR
// Reads a work-item's words of a block that spans 16 positions along M or N, and one step along K. The block's
// quarters come in the order that the `mma` instruction takes them in.
INLINE void read_words_SIDE(WORD *words, local const STAGED *block, uint lane) {
#define QUARTER_MN(quarter) (SIDE_IS_SECOND ? (quarter) / 2 : (quarter) % 2) * 8
#define QUARTER_K(quarter) (SIDE_IS_SECOND ? (quarter) % 2 : (quarter) / 2) * (K_STEP / 2)
#if BYTES == 8
    UNROLLED for (int word = 0; word < 2; word++) words[word] = block[SIDE_AT(word * 8 + lane / 4, lane % 4)];
#elif SIDE_K_MAJOR
    READ_QUARTERS("", words, block + SIDE_AT(QUARTER_MN(lane / 8) + lane % 8, QUARTER_K(lane / 8)));
#elif BYTES == 2
    READ_QUARTERS(".trans", words, block + SIDE_AT(QUARTER_MN(lane / 8), QUARTER_K(lane / 8) + lane % 8));
#else
    block += SIDE_AT(lane / 4, lane % 4 * (4 / BYTES));
    UNROLLED for (int word = 0; word < 4; word++) {
        local const STAGED *first = block + SIDE_AT(QUARTER_MN(word), QUARTER_K(word));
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
#undef QUARTER_MN
#undef QUARTER_K
}
#endif

