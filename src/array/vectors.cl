// Vectors of WIDTH lanes, in memory. A GPU's are aligned, which lets it move each in one piece.

#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW(a, b)

#if WIDTH == 1
#define VECTOR(T) T
#define STORE_LANES(T, to, value, live) (*(to) = (value))
#else
#define WIDE(name) PASTE(name, WIDTH)
#define VECTOR(T) WIDE(T)

#if GPU
#define LOAD(T, from) (*(global const VECTOR(T) *)(from))
#define STORE(T, to, value) (*(global VECTOR(T) *)(to) = (value))
#define LANE_NUMBERS ((int4)(0, 1, 2, 3))
#else
#define LOAD(T, from) WIDE(vload)(0, from)
#define STORE(T, to, value) WIDE(vstore)(value, 0, to)
#define LANE_NUMBERS ((int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#endif

#define STORE_LANES(T, to, value, live)                                                                               \
    if ((live) == WIDTH) {                                                                                            \
        STORE(T, to, value);                                                                                          \
    } else {                                                                                                          \
        T lanes[WIDTH];                                                                                               \
        WIDE(vstore)(value, 0, lanes);                                                                                \
        for (int lane = 0; lane < WIDTH - 1; lane++)                                                                  \
            if (lane < (live)) (to)[lane] = lanes[lane];                                                              \
    }
#endif
