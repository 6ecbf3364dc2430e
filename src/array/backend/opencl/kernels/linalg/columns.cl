// What the factorizations share. They hold a matrix column by column. A GPU's work-group works together, and a CPU's
// work-item alone, with vectors.
#define FENCE barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define UNROLLED _Pragma("unroll")
#define JOIN(a, b) a##b
#define VECTOR_OF(type) JOIN(type, 16)

#if !GPU
typedef VECTOR_OF(TYPE) __attribute__((aligned(sizeof(TYPE)))) loose;
#define AT(pointer) (*(global loose *)(pointer))

// target -= the sum of `count` columns times their factors, in the rows from `begin` to `end`.
void subtract(global TYPE *target, global const TYPE *columns, INDEX pitch, global const TYPE *factors, int count, INDEX begin, INDEX end) {
    for (; VECTORS && begin + 16 <= end; begin += 16) {
        VECTOR_OF(TYPE) sum = 0;
        for (int k = 0; k < count; k++) sum += AT(columns + k * pitch + begin) * factors[k];
        AT(target + begin) -= sum;
    }
    for (; begin < end; begin++) {
        TYPE sum = 0;
        for (int k = 0; k < count; k++) sum += columns[k * pitch + begin] * factors[k];
        target[begin] -= sum;
    }
}

TYPE product_of(global const TYPE *a, global const TYPE *b, INDEX begin, INDEX end) {
    VECTOR_OF(TYPE) sums = 0;
    for (; VECTORS && begin + 16 <= end; begin += 16) sums += AT(a + begin) * AT(b + begin);
    sums.lo += sums.hi;
    TYPE sum = (sums.s0 + sums.s1 + sums.s2 + sums.s3) + (sums.s4 + sums.s5 + sums.s6 + sums.s7);
    for (; begin < end; begin++) sum += a[begin] * b[begin];
    return sum;
}
#endif
