// Each work-item makes one value of the result from the records of all parts. See RECORD_OF in attention.cl.
KERNEL join_parts(global HELD *restrict out, global const float *restrict partial, INDEX size, INDEX width, INDEX parts) {
    const INDEX at = get_global_id(0);
    if (at >= size) return;
    const INDEX column = at % width, record_length = width + 2;
    global const float *records = partial + at / width * parts * record_length;

    float largest = -INFINITY;
    for (INDEX part = 0; part < parts; part++) largest = fmax(largest, records[part * record_length + width]);

    float mixed = 0, total = 0;
    for (INDEX part = 0; part < parts; part++) {
        global const float *record = records + part * record_length;
        const float shrink = exp2((record[width] - BASE(largest)) * M_LOG2E_F);
        mixed = fma(record[column], shrink, mixed);
        total = fma(record[width + 1], shrink, total);
    }
    const float value = mixed * (total == 0 ? 0 : 1 / total);
    WRITE(out + at, value);
}
