// A unit is one STRETCH of one row.
KERNEL store(INDEX units, INDEX per_item, INDEX stretches, INDEX length PARAMETERS) {
    INDEX first = (INDEX)get_global_id(0) * per_item, last = min(first + per_item, units);
    for (INDEX unit = first; unit < last; unit++) {
        INDEX row = HAS_ROWS ? unit / stretches : 0;
        INDEX i = (unit - row * stretches) * STRETCH, end = min(i + STRETCH, length);
        LOCATE(row)
#if GPU
        if (i + WIDTH <= end) {
#else
        for (; i + WIDTH <= end; i += WIDTH) {
#endif
            VECTOR(TYPE) value = VALUE(0, i, WIDTH);
            PUT(i, value, WIDTH);
        }
#if WIDTH > 1
        int live = end - i;
        if (live > 0 && live < WIDTH) {
            VECTOR(TYPE) value = VALUE(0, i, live);
            PUT(i, value, live);
        }
#endif
    }
}
