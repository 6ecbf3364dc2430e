// Bins are counted within the group, where many hits on one bin cost less: all if they fit, and otherwise the first.
#define FIRST_BINS 2048
#define NEAR_BINS (GPU ? 7680 : FIRST_BINS)

KERNEL bincount(global uint *counts, global const TYPE *values, INDEX size, INDEX per_group, INDEX bins) {
    local uint near[NEAR_BINS];
    int item = get_local_id(0), near_bins = bins <= NEAR_BINS ? bins : FIRST_BINS;
    INDEX begin = (INDEX)get_group_id(0) * per_group, end = min(begin + per_group, size);
    for (int bin = item; bin < near_bins; bin += GROUP) near[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (INDEX at = begin + item; at < end; at += GROUP) {
        INDEX bin = values[at];
        if (bin >= near_bins) atomic_inc(counts + bin);
        else if (GPU) atomic_inc(near + bin);
        else near[bin]++;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int bin = item; bin < near_bins; bin += GROUP)
        if (near[bin]) atomic_add(counts + bin, near[bin]);
}

KERNEL count_apart(global uint *restrict counts, global const TYPE *restrict values, INDEX size, INDEX per_group, INDEX bins) {
    INDEX begin = (INDEX)get_group_id(0) * per_group, end = min(begin + per_group, size);
    counts += (INDEX)get_group_id(0) * bins;
    for (INDEX at = begin; at < end; at++) counts[(INDEX)values[at]]++;
}
