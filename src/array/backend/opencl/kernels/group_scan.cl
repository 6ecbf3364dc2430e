#if GPU
#define RAKE 16
#define SCAN_SPACE (GROUP + GROUP / RAKE + RAKE)

// The sum of `own` over the work-items before this one. The whole group calls it.
#define GROUP_SCAN(T, space, own, before)                                                                             \
    {                                                                                                                 \
        int item_ = get_local_id(0), slot_ = item_ + item_ / RAKE;                                                    \
        local T *rakes_ = space + GROUP + GROUP / RAKE;                                                               \
        space[slot_] = own;                                                                                           \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                                 \
        if (item_ < GROUP / RAKE) {                                                                                   \
            T running_ = 0;                                                                                           \
            for (int at_ = 0; at_ < RAKE; at_++) {                                                                    \
                T next_ = space[item_ * (RAKE + 1) + at_];                                                            \
                space[item_ * (RAKE + 1) + at_] = running_;                                                           \
                running_ += next_;                                                                                    \
            }                                                                                                         \
            rakes_[item_] = running_;                                                                                 \
        }                                                                                                             \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                                 \
        before = 0;                                                                                                   \
        for (int at_ = 0; at_ < GROUP / RAKE - 1; at_++) before += at_ < item_ / RAKE ? rakes_[at_] : 0;              \
        before += space[slot_];                                                                                       \
    }

// Leaves a gap after every 32 items, so that work-items that each take a run of them use different banks.
#define PADDED(at) ((at) + ((at) >> 5))
#endif
