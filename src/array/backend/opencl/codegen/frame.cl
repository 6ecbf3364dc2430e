#define INLINE static __attribute__((always_inline))
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
#define ROLLED _Pragma("nounroll")
#define UNROLLED _Pragma("unroll")
// TRUE is 1, but a CPU's compiler cannot tell. It would load a 1 under the mask, which is slow until some lane has touched that page.
#define TRUE (GROUP > 1 || length_x != 0)
#define ANY1(test) (test)
#define ANY2 any
#define ANY4 any
#define ANY8 any
#define ANY16 any
// PoCL's own prefetch() does nothing.
#if defined(__x86_64__) || defined(__aarch64__)
#define PREFETCH(address) __builtin_prefetch((const void *)(size_t)(address))
#else
#define PREFETCH(address)
#endif

// Where a test holds for a lane of the vectors a and b, its value becomes an expression of their `first` and `second`.
#define MEND(S, N, test, value, a, b, expression)                                                                     \
    if (ANY##N(test)) {                                                                                               \
        __typeof__(value) all[] = {value, a, b, (test) ? (__typeof__(value))1 : (__typeof__(value))0};                \
        ROLLED for (int lane = 0; lane < N; lane++) {                                                                 \
            const S first = ((S *)all)[N + lane], second = ((S *)all)[2 * N + lane];                                  \
            if (((S *)all)[3 * N + lane] != 0) ((S *)all)[lane] = expression;                                         \
        }                                                                                                             \
        value = all[0];                                                                                               \
    }

// Defines the bounds of the group's tile in x and y, and the work-item's first position in it. The group has `breadth`
// work-items along x and `height` along y, and the lanes of a vector are `gap` apart.
#define FIND_TILE                                                                                                     \
    const INDEX tile = first_group + get_group_id(0), beyond_x = DIVIDE(tile, by_x, by_x_shift);                      \
    const INDEX tile_z = DIVIDE(beyond_x, by_y, by_y_shift), z = tile_z;                                              \
    const INDEX tile_x = tile - beyond_x * tiles_x, begin_x = tile_x * span_x;                                        \
    const INDEX tile_y = beyond_x - tile_z * tiles_y, begin_y = tile_y * span_y;                                      \
    const INDEX end_x = min(begin_x + span_x, length_x), end_y = min(begin_y + span_y, length_y);                     \
    const uint item = GROUP > 1 ? get_local_id(0) : 0, bits = GROUP > 1 ? shift : 0, gap_bits = SPACED ? bits : 0;    \
    const uint breadth = 1 << bits, height = GROUP >> bits, place_x = item & (breadth - 1), place_y = item >> bits;   \
    const INDEX first_x = begin_x + place_x * (SPACED ? 1 : WIDTH), first_y = begin_y + place_y, gap = 1 << gap_bits;

// Defines `live`, the number of lanes at x that lie in the tile, and `xs`, each lane's x. The other lanes repeat the
// tile's last x.
#define FIND_LANES                                                                                                    \
    const int live = min((end_x - x + gap - 1) >> gap_bits, (INDEX)WIDTH);                                            \
    const LANE_INDEXES xs = min(x + LANES * gap, (LANE_INDEXES)(end_x - 1));

// For consecutive lanes from `index` on, defines `met`, whether some may lie between 0 and `last`, and `whole`, whether
// all of them do.
#define FIND_RUN(id, index, last)                                                                                     \
    const INDEX first##id = index;                                                                                    \
    const bool met##id = first##id + (WIDTH - 1) <= last + (WIDTH - 1);                                               \
    const bool whole##id = first##id <= last && first##id + (WIDTH - 1) <= last;

// The same for an index that wraps around past `last`.
#define FIND_WRAPPED_RUN(id, index, last)                                                                             \
    const INDEX first##id = min((INDEX)(index), (INDEX)((index) - (last + 1)));                                       \
    const bool whole##id = first##id + (WIDTH - 1) <= last;
