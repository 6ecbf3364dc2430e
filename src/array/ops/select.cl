// Writes the k least items of each TILE in order. Items are all different; NONE fills a short tile's list.
#define NONE ULONG_MAX
#define MOST 32

KERNEL select_least(global ulong *out, global const ulong *items, INDEX length, INDEX tiles, INDEX k) {
    INDEX unit = get_group_id(0), row = unit / tiles, begin = (unit - row * tiles) * TILE;
    int count = min(length - begin, (INDEX)TILE);
    items += row * length + begin;
    out += unit * k;
#if GPU
    local ulong offers[GROUP], finalists[16];
    int item = get_local_id(0);
    ulong own[TILE / GROUP], least = NONE;
    for (int turn = 0; turn < TILE / GROUP; turn++) {
        int at = turn * GROUP + item;
        own[turn] = at < count ? items[at] : NONE;
        least = min(least, own[turn]);
    }
    offers[item] = least;
    for (int rank = 0; rank < k; rank++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < 16) {
            ulong finalist = NONE;
            for (int at = 0; at < GROUP; at += 16) finalist = min(finalist, offers[at + item]);
            finalists[item] = finalist;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        ulong winner = NONE;
        for (int at = 0; at < 16; at++) winner = min(winner, finalists[at]);
        if (item == 0) out[rank] = winner;
        if (offers[item] == winner) {
            ulong next = NONE;
            for (int turn = 0; turn < TILE / GROUP; turn++) next = own[turn] > winner ? min(next, own[turn]) : next;
            offers[item] = next;
        }
    }
#else
    ulong best[MOST];
    for (int rank = 0; rank < k; rank++) best[rank] = NONE;
    for (int at = 0; at < count; at++) {
        ulong item = items[at];
        if (item < best[k - 1]) {
            int rank = k - 1;
            for (; rank > 0 && item < best[rank - 1]; rank--) best[rank] = best[rank - 1];
            best[rank] = item;
        }
    }
    for (int rank = 0; rank < k; rank++) out[rank] = best[rank];
#endif
}
