// NVIDIA's instructions from compute capability 8.0 on.
#if BYTES == 8
#define WORD double
#define WORDS 2
#else
#define WORD uint
#define WORDS 4
#endif

#define READ_QUARTERS(turned, words, from)                                                                            \
    asm volatile("ldmatrix.sync.aligned.m8n8.x4" turned ".shared.b16 {%0, %1, %2, %3}, [%4];"                         \
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])                                     \
                 : "r"((uint)(size_t)(from))                                                                          \
                 : "memory")

// Copies 16 bytes while the work-item goes on. Those after the first `inside` become 0. It goes through the
// nearest cache, or a small operand that all groups read would keep them waiting on one part of the next.
INLINE void copy_later(local STAGED *to, global const STAGED *from, uint inside) {
    asm volatile("cp.async.ca.shared.global [%0], [%1], 16, %2;"
                 ::"r"((uint)(size_t)to), "l"((ulong)from), "r"(inside) : "memory");
}

#define CLOSE_COPIES asm volatile("cp.async.commit_group;" ::: "memory")
#define AWAIT_COPIES(open) asm volatile("cp.async.wait_group %0;" ::"n"(open) : "memory")

INLINE uint to_tf32(uint bits) {
    asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(as_float(bits)));
    return bits;
}

// Adds 16 rows times 8 columns to a warp's sums.
INLINE void multiply_block(SUM *c, const WORD *a, const WORD *b) {
#if BYTES == 8 && HOPPER
    asm(MMA " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
        : "d"(a[0]), "d"(a[1]), "d"(b[0]));
#elif BYTES == 8
    UNROLLED for (int part = 0; part < 2; part++)
        asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+d"(c[2 * part]), "+d"(c[2 * part + 1])
            : "d"(a[part]), "d"(b[0]));
#else
#if BYTES == 1
#define KEPT "+r"
#else
#define KEPT "+f"
#endif
    asm(MMA " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : KEPT(c[0]), KEPT(c[1]), KEPT(c[2]), KEPT(c[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
#endif
}

