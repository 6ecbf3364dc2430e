// What the kernels of attention share. A group takes ROWS queries of one head. For each it keeps the largest score so
// far, and the sums of the weights and of the weighted values, which shrink whenever that score rises.
//
// On a GPU the keys may be cut into parts, each with a group of its own. Those groups write their sums to `partial`,
// and join_parts() makes the result from them.
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("nounroll")
#define INLINE inline __attribute__((always_inline))
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

#define HELD_Bool uchar
#define HELD_Float16 ushort
#define HELD_BFloat16 ushort
#define HELD_Float32 float
#define HELD_Float64 double
#define READ_Bool(from) (*(from) ? 0 : -INFINITY)
#define READ_Float16(from) vload_half(0, (global const half *)(from))
#define READ_BFloat16(from) as_float((uint)*(from) << 16)
#define READ_Float32(from) (*(from))
#define READ_Float64(from) (float)*(from)
#define WRITE_Float16(to, value) vstore_half_rte(value, 0, (global half *)(to))
#define WRITE_BFloat16(to, value) *(to) = value != value ? 0x7FC0 : (as_uint(value) + 0x7FFF + (as_uint(value) >> 16 & 1)) >> 16
#define WRITE_Float32(to, value) *(to) = value
#define HELD JOIN(HELD_, GIVEN)
#define READ JOIN(READ_, GIVEN)
#define WRITE JOIN(WRITE_, GIVEN)

// A layout is the strides of the batch, the heads, the tokens and the depth, and then the offset.
#define OPERAND(type, name) global const type *restrict name, JOIN(INDEX, 8) name##_at
#define PARAMETERS                                                                                                    \
    global HELD *restrict out, global float *partial, JOIN(INDEX, 8) sizes, INDEX parts, INDEX part_length, float scale, \
        OPERAND(HELD, q), OPERAND(HELD, k), OPERAND(HELD, v), OPERAND(JOIN(HELD_, MASK), mask)
// The last queries come first, since under a causal mask they have the most to do.
#define FIND_HEAD                                                                                                     \
    const INDEX heads = sizes.s0, queries = sizes.s2, depth = sizes.s4, width = sizes.s5, is_causal = sizes.s6;       \
    const INDEX launched = sizes.s7 + get_group_id(0), part = launched % parts, group = launched / parts;             \
    const INDEX blocks = (queries + ROWS - 1) / ROWS, unit = group / blocks, first_key = part * part_length;          \
    const INDEX top = (blocks - 1 - group % blocks) * ROWS, batch = unit / heads, head = unit % heads;                \
    const INDEX keys = is_causal ? min(sizes.s3, top + ROWS) : min(sizes.s3, first_key + part_length);                \
    q += q_at.s4 + batch * q_at.s0 + head * q_at.s1, k += k_at.s4 + batch * k_at.s0 + head / sizes.s1 * k_at.s1;      \
    v += v_at.s4 + batch * v_at.s0 + head / sizes.s1 * v_at.s1;                                                       \
    mask += mask_at.s4 + batch * mask_at.s0 + head * mask_at.s1;                                             \
    /* One pointer serves for either kind of result, since a second would cost registers throughout the loop. */     \
    const INDEX first_row = batch * queries * heads + head;                                                           \
    global void *const results = parts > 1 ? (global void *)(partial + (first_row * parts + part) * (width + 2))      \
                                           : (global void *)(out + first_row * width);

// One part's record for a query: the `width` weighted values, the largest score, and the sum of the weights.
#define RECORD_OF(query) ((global float *)results + (query) * heads * parts * (width + 2))
// A query's result, where the keys are not cut.
#define RESULT_OF(query) ((global HELD *)results + (query) * heads * width)

#define MASK_AT(query, key) JOIN(READ_, MASK)(mask + min(query, queries - 1) * mask_at.s2 + min(key, keys - 1) * mask_at.s3)
#define MASKED(score, by) (MASK_IS_BOOL && (by) < 0 ? -INFINITY : (score) + (by))
// While all of a query's keys are barred, its weights must be 0 and not NaN.
#define BASE(largest) ((largest) == -INFINITY ? 0 : (largest))

// For ptx.cl.
#define PTX_Float16 "f16"
#define PTX_BFloat16 "bf16"
#define PTX_TYPE JOIN(PTX_, GIVEN)
#define MMA "mma.sync.aligned.m16n8k16.row.col.f32." PTX_TYPE "." PTX_TYPE ".f32"
#define BYTES 2
#define STAGED ushort
#define SUM float
