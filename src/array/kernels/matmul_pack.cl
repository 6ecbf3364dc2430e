// A unit is STEP by WIDTH values of one panel. On a GPU each of its rows has a work-item.
KERNEL pack(global TYPE *restrict out, global const TYPE *restrict from, INDEX units, INDEX panels, INDEX steps,
            INDEX rows, INDEX depth, INDEX offset, INDEX batch_stride, INDEX row_stride, INDEX depth_stride) {
    INDEX unit = get_global_id(0) / (GPU ? WIDTH : 1);
    if (unit >= units) return;
    INDEX first_k = unit % steps * STEP, panel = unit / steps % panels, matrix = unit / steps / panels;
    int first = GPU ? get_global_id(0) % WIDTH : 0;
    for (int lane = first; lane < (GPU ? first + 1 : WIDTH); lane++) {
        INDEX row = panel * WIDTH + lane, start = offset + matrix * batch_stride;
        TYPE values[STEP];
        for (int k = 0; k < STEP; k++) {
            bool inside = row < rows && first_k + k < depth;
            values[k] = inside ? from[start + row * row_stride + (first_k + k) * depth_stride] : 0;
        }
        for (int k = 0; k < STEP; k++) out[(unit * STEP + k) * WIDTH + lane] = values[k];
    }
}
