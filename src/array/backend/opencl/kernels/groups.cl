// Folds of rows by their group. Each gives the same bits on every run, whatever the order of the work-items.
#define GROUP_PARAMETERS global const GIVEN *restrict values, global const LABEL *restrict labels, INDEX rows, INDEX columns, INDEX count
#define MERGE(a, b) (IS_SUM ? (TYPE)((a) + (b)) : ((IS_MIN ? (b) < (a) : (b) > (a)) | ((b) != (b))) ? (b) : (a))

// With IS_GATHERED, the values are a table of which `positions` picks the rows. One may count from the end.
#define GATHER_PARAMETERS global const POSITION *restrict positions, INDEX table_rows
#define FROM_START(position) ((INDEX)(position) + ((position) < 0 ? table_rows : 0))
#define ROW_AT(row) (IS_GATHERED ? min(max(FROM_START(positions[row]), (INDEX)0), table_rows - 1) : (row))

// A CPU's work-item folds its share of the rows into a table of its own.
KERNEL fold_apart(global TYPE *restrict tables, GROUP_PARAMETERS, GATHER_PARAMETERS, INDEX share) {
    INDEX begin = (INDEX)get_global_id(0) * share, end = min(begin + share, rows);
    tables += (INDEX)get_global_id(0) * count * columns;
    for (INDEX at = 0; at < count * columns; at++) tables[at] = IDENTITY;
    if (columns == 1) {
        for (INDEX row = begin; row < end; row++) tables[labels[row]] = MERGE(tables[labels[row]], (TYPE)values[ROW_AT(row)]);
        return;
    }
    for (INDEX row = begin; row < end; row++) {
        global TYPE *slots = tables + (INDEX)labels[row] * columns;
        global const GIVEN *own = values + ROW_AT(row) * columns;
        for (INDEX column = 0; column < columns; column++) slots[column] = MERGE(slots[column], (TYPE)own[column]);
    }
}

#if GPU
// For few groups, a work-item keeps one column of every `lanes`-th row in local memory.
KERNEL fold_by_item(global TYPE *restrict tables, GROUP_PARAMETERS, INDEX lanes) {
    local TYPE own[FEW * GROUP];
    INDEX id = get_global_id(0), lane = id / columns, column = id - lane * columns;
    local TYPE *slots = own + get_local_id(0);
    if (lane >= lanes) return;
    for (int label = 0; label < count; label++) slots[label * GROUP] = IDENTITY;
    for (long first = lane; first < rows; first += 8 * lanes) {
        TYPE value[8];
        int slot[8];
        for (int turn = 0; turn < 8; turn++) {
            long row = first + turn * lanes;
            value[turn] = row < rows ? (TYPE)values[row * columns + column] : IDENTITY;
            slot[turn] = row < rows ? (int)labels[row] * GROUP : 0;
        }
        for (int turn = 0; turn < 8; turn++) slots[slot[turn]] = MERGE(slots[slot[turn]], value[turn]);
    }
    for (int label = 0; label < count; label++) tables[(label * lanes + lane) * columns + column] = slots[label * GROUP];
}

// For labels in sorted order, a work-item goes down one column of a chunk of rows. A run of one label that lies within the
// chunk is finished. The first and the last run may go on in other chunks, so they become two rows for the next launch.
KERNEL fold_runs(global TYPE *restrict out, GROUP_PARAMETERS, GATHER_PARAMETERS, global TYPE *restrict ends,
                 global LABEL *restrict end_labels) {
    const INDEX chunk = (INDEX)get_global_id(0) / columns, column = (INDEX)get_global_id(0) - chunk * columns;
    const INDEX begin = chunk * CHUNK, end = min(begin + CHUNK, rows);
    if (begin >= rows) return;
    const bool is_only_chunk = rows <= CHUNK;
    const LABEL first_label = labels[begin];
    LABEL label = first_label;
    TYPE total = IDENTITY, first_total = IDENTITY;
    for (INDEX from = begin; from < end; from += 8) {
        // All loads come first, so that they are in flight together.
        TYPE value[8];
        LABEL next[8];
        _Pragma("unroll") for (int turn = 0; turn < 8; turn++) {
            const INDEX row = min(from + turn, end - 1);
            next[turn] = labels[row];
            value[turn] = values[ROW_AT(row) * columns + column];
        }
        _Pragma("unroll") for (int turn = 0; turn < 8; turn++) {
            if (next[turn] != label) {
                if (label == first_label && !is_only_chunk) first_total = total;
                else out[(INDEX)label * columns + column] = total;
                label = next[turn];
                total = IDENTITY;
            }
            if (from + turn < end) total = MERGE(total, value[turn]);
        }
    }
    if (is_only_chunk) {
        out[(INDEX)label * columns + column] = total;
        return;
    }
    ends[2 * chunk * columns + column] = first_total;
    ends[(2 * chunk + 1) * columns + column] = total;
    if (column == 0) end_labels[2 * chunk] = first_label, end_labels[2 * chunk + 1] = label;
}
#endif

// For many groups, atomic operations on integers, whose order does not matter. A group of work-items takes SHARE values.
#define EACH_VALUE                                                                                                    \
    INDEX begin = (INDEX)get_group_id(0) * SHARE, end = min(begin + SHARE, rows * columns);                           \
    for (INDEX at = begin + get_local_id(0); at < end; at += GROUP)
#define FIND_SLOT                                                                                                     \
    INDEX row = columns == 1 ? at : at / columns, slot = (INDEX)labels[row] * columns + (at - row * columns);         \
    TYPE value = values[at];
#define EACH_SLOT                                                                                                     \
    INDEX begin = (INDEX)get_group_id(0) * SHARE, end = min(begin + SHARE, slots);                                    \
    for (INDEX slot = begin + get_local_id(0); slot < end; slot += GROUP)
#define IS_WIDE (sizeof(TYPE) == 8)
#define SIGN ((BITS)1 << (8 * sizeof(BITS) - 1))
#define DIGITS (IS_WIDE ? 52 : 23)
#define INFINITE (IS_WIDE ? 2047 : 255)
#define JOIN(a, b) a##b
#define AS(type, value) JOIN(as_, type)(value)

// An unsigned number that is greater for the better value. For a sum it is the exponent.
BITS key_of(TYPE value) {
    BITS bits = AS(BITS, value);
    if (IS_SUM) return (bits & ~SIGN) >> DIGITS;
    bits = IS_FLOAT && bits >= SIGN ? ~bits : IS_SIGNED ? bits ^ SIGN : bits;
    return value != value ? ~(BITS)0 : IS_MIN ? ~bits : bits;
}

#if HAS_WIDE_KEYS
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

// Without HAS_WIDE_KEYS a key of 64 bits takes two passes: its upper half, and then its lower half among the best of those.
KERNEL raise_keys(global uint *best, GROUP_PARAMETERS, INDEX pass) {
    EACH_VALUE {
        FIND_SLOT
        ulong key = key_of(value);
#if HAS_WIDE_KEYS
        if (key > ((global ulong *)best)[slot]) atom_max((global ulong *)best + slot, key);
        continue;
#endif
        global uint *word = best + slot + pass * count * columns;
        uint own = IS_WIDE && !IS_SUM && pass == 0 ? key >> 32 : key;
        // Most values raise nothing, and a read costs less.
        if (own > *word && (pass == 0 || best[slot] == key >> 32)) atomic_max(word, own);
    }
}

KERNEL decode_keys(global TYPE *restrict out, global const uint *restrict best, INDEX slots) {
    EACH_SLOT {
        BITS key = HAS_WIDE_KEYS ? ((global const ulong *)best)[slot] : IS_WIDE ? (ulong)best[slot] << 32 | best[slot + slots] : best[slot];
        BITS bits = IS_MIN ? ~key : key;
        bits = IS_FLOAT && bits < SIGN ? ~bits : IS_SIGNED ? bits ^ SIGN : bits;
        out[slot] = key == 0 ? IDENTITY : AS(TYPE, bits);
    }
}

#if IS_SUM
#if GPU && defined(cl_khr_int64_base_atomics)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define ADD(to, amount) atom_add(to, amount)
#else
#define ADD(to, amount) add_by_halves((global uint *)(to), amount)
void add_by_halves(global uint *halves, ulong amount) {
    uint low = amount, old = atomic_add(halves, low), high = (uint)(amount >> 32) + (old + low < low);
    if (high) atomic_add(halves + 1, high);
}
#endif

// Floats are added as whole multiples of a unit, in which their slot's largest value has `room` bits. With two LIMBS
// there is a second such number for the remainder. Where a value is not finite, the infinities of each sign are counted.
#define SHIFT(exponent) ((int)room - (int)(exponent) + INFINITE / 2 - 1)

// Groups of work-items take turns among `copies` tables, so that fewer meet in one slot.
KERNEL add_exactly(global long *sums, GROUP_PARAMETERS, global const uint *restrict exponents, INDEX room, INDEX copies) {
    sums += (INDEX)get_group_id(0) % copies * count * columns * LIMBS;
    EACH_VALUE {
        FIND_SLOT
#if IS_FLOAT
        uint exponent = exponents[slot];
        TYPE scaled = ldexp(value, SHIFT(exponent)), whole = rint(scaled);
        if (exponent == INFINITE) {
            ADD(sums + slot * LIMBS, (long)!(value < INFINITY) + ((long)!(value > -INFINITY) << 32));
        } else {
            ADD(sums + slot * LIMBS, (long)whole);
            if (LIMBS == 2) ADD(sums + slot * LIMBS + 1, (long)rint(ldexp(scaled - whole, (int)room)));
        }
#else
        ADD(sums + slot, (long)value);
#endif
    }
}

KERNEL decode_sums(global TYPE *restrict out, global const ulong *restrict sums, global const uint *restrict exponents, INDEX slots, INDEX room, INDEX copies) {
    EACH_SLOT {
        ulong whole = 0, rest = 0;
        for (INDEX copy = 0; copy < copies; copy++) {
            whole += sums[(copy * slots + slot) * LIMBS];
            if (LIMBS == 2) rest += sums[(copy * slots + slot) * LIMBS + 1];
        }
#if IS_FLOAT
        TYPE finite = ldexp((TYPE)(long)whole + ldexp((TYPE)(long)rest, -(int)room), -SHIFT(exponents[slot]));
        out[slot] = exponents[slot] < INFINITE ? finite : whole >> 32 == 0 ? INFINITY : (uint)whole == 0 ? -INFINITY : NAN;
#else
        out[slot] = whole;
#endif
    }
}
#endif

// No two labels are the same.
KERNEL place(global TYPE *restrict out, GROUP_PARAMETERS) {
    EACH_VALUE {
        FIND_SLOT
        out[slot] = value;
    }
}
