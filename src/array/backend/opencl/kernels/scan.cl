// Running folds by an associative merge(), which need not commute and need have no identity.
#if IS_HALF
#define RESULT half
#define GET(at) vload_half(at, values)
#define RESULT_AT(at) vload_half(at, out)
#define STORE(at, value) vstore_half_rte(value, at, out)
#else
#define RESULT TYPE
#define GET(at) (TYPE)values[at]
#define RESULT_AT(at) out[at]
#define STORE(at, value) out[at] = (value)
#endif
// With TOTALS only each segment's own total is written.
#define PUT(at, value) if (!TOTALS) STORE(at, value)
#define HAS_CARRY (!TOTALS && begin > 0)

// A unit is one segment of one row. `carried` holds the running totals of all but a row's last segment.
#define SCAN_PARAMETERS                                                                                               \
    global RESULT *restrict out, global const GIVEN *restrict values, global const TYPE *restrict carried,            \
        INDEX units, INDEX per_item, INDEX segments, INDEX length

#define FIND(unit)                                                                                                    \
    INDEX row = (unit) / segments, begin = ((unit) - row * segments) * SEGMENT, base = row * length + begin;          \
    int count = min(length - begin, (INDEX)SEGMENT);                                                                  \
    TYPE carry = HAS_CARRY ? carried[(unit) - row - 1] : (TYPE)0;

// A running sum of floats that are not negative must never fall. But a segment's carry was added up in another order than
// the segment before it, and may be less than that one's last results. Those are then lowered to it.
#if IS_FLOAT_SUM && !TOTALS
#define IS_NEGATIVE(value) ((value) < 0)
#define AT_MOST(limit, value) ((value) > (limit) ? (limit) : (value))
#define LOWER_TAIL(last, step, count, limit)                                                                          \
    for (INDEX back = 0; back < (count) && RESULT_AT((last) - back * (step)) > (limit); back++)                       \
        STORE((last) - back * (step), limit);
#else
#define IS_NEGATIVE(value) true
#define AT_MOST(limit, value) (value)
#define LOWER_TAIL(last, step, count, limit) {}
#endif

#define STRIP (GPU ? 1 : 256)

// Here a unit is a segment of a strip of columns.
KERNEL scan_columns(SCAN_PARAMETERS, INDEX segment, INDEX columns, INDEX strips) {
    INDEX first = (INDEX)get_global_id(0) * per_item, last = min(first + per_item, units);
    for (INDEX unit = first; unit < last; unit++) {
        INDEX part = unit / strips, column = (unit - part * strips) * STRIP, row = part / segments;
        INDEX begin = (part - row * segments) * segment, end = min(begin + segment, length);
        int count = GPU ? 1 : min(columns - column, (INDEX)STRIP);
        TYPE carry[STRIP], running[STRIP];
        bool may_fall[STRIP];
        long base = (row * length + begin) * columns + column;
        for (int i = 0; i < count; i++) {
            running[i] = GET(base + i);
            may_fall[i] = false;
            carry[i] = HAS_CARRY ? carried[(part - row - 1) * columns + column + i] : (TYPE)0;
            PUT(base + i, HAS_CARRY ? merge(carry[i], running[i]) : running[i]);
        }
#if GPU
#pragma unroll 8
#endif
        for (INDEX at = begin + 1; at < end; at++) {
            base += columns;
            for (int i = 0; i < count; i++) {
                const TYPE value = GET(base + i);
                running[i] = merge(running[i], value);
                may_fall[i] |= IS_NEGATIVE(value);
                PUT(base + i, HAS_CARRY ? merge(carry[i], running[i]) : running[i]);
            }
        }
        for (int i = 0; IS_FLOAT_SUM && end < length && i < count; i++)
            if (!may_fall[i]) LOWER_TAIL(base + i, columns, end - begin, carried[(part - row) * columns + column + i])
        for (int i = 0; TOTALS && i < count; i++) STORE(part * columns + column + i, running[i]);
    }
}

KERNEL scan_by_item(SCAN_PARAMETERS) {
    INDEX first = (INDEX)get_global_id(0) * per_item, last = min(first + per_item, units);
    for (INDEX unit = first; unit < last; unit++) {
        FIND(unit)
        TYPE running = GET(base);
        PUT(base, HAS_CARRY ? merge(carry, running) : running);
        bool may_fall = false;
        for (int i = 1; i < count; i++) {
            const TYPE value = GET(base + i);
            running = merge(running, value);
            may_fall |= IS_NEGATIVE(value);
            PUT(base + i, HAS_CARRY ? merge(carry, running) : running);
        }
        if (!may_fall && begin + count < length) LOWER_TAIL(base + count - 1, 1, count, carried[unit - row])
        if (TOTALS) STORE(unit, running);
    }
}

#if GPU
#define EACH (SEGMENT / GROUP)
#define LINE(at) (HAS_TEAMS ? (at) >> span_bits : 0)
#define COLUMN(at) (HAS_TEAMS ? (at) & (span - 1) : (at))

// A group takes one segment, or `per_item` whole rows with a team of work-items for each. What lies past a row's end is
// merged too, but only into results that are not written.
KERNEL scan_by_group(SCAN_PARAMETERS) {
    local TYPE tile[PADDED(SEGMENT)], space[GROUP + GROUP / RAKE];
    local uint segment_may_fall;
    // Known to the compiler, a single team saves a long row a tenth of its time.
    uint teams = HAS_TEAMS ? per_item : 1;
    INDEX first = (INDEX)get_group_id(0) * teams;
    int item = get_local_id(0), team = GROUP / teams, place = item & (team - 1), span = team * EACH;
    int span_bits = popcount((uint)span - 1), rows = HAS_TEAMS ? min(per_item, units - first) : 1;
    FIND(first)
    TYPE own[EACH];
    for (int turn = 0, at = item; turn < EACH; turn++, at += GROUP)
        own[turn] = GET(base + min(LINE(at), rows - 1) * length + min(COLUMN(at), count - 1));
    for (int turn = 0; turn < EACH; turn++) tile[PADDED(turn * GROUP + item)] = own[turn];
    if (item == 0) segment_may_fall = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    own[0] = tile[PADDED(item * EACH)];
    bool may_fall = IS_NEGATIVE(own[0]);
    for (int turn = 1; turn < EACH; turn++) {
        const TYPE value = tile[PADDED(item * EACH + turn)];
        own[turn] = merge(own[turn - 1], value);
        may_fall |= IS_NEGATIVE(value);
    }
    if (IS_FLOAT_SUM && may_fall) atomic_max(&segment_may_fall, 1u);
    space[item + item / RAKE] = own[EACH - 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < GROUP / RAKE) {
        local TYPE *rake = space + item * (RAKE + 1);
        TYPE running = rake[0];
        for (int at = 1; at < RAKE; at++) rake[at] = running = at & (team - 1) ? merge(running, rake[at]) : rake[at];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    // `lead` is the total of the team's work-items before this one, and `through` includes this one.
    const int own_rake = item / RAKE, first_rake = (item - place) / RAKE;
    TYPE rakes = space[first_rake * (RAKE + 1) + RAKE - 1];
    for (int rake = first_rake + 1; rake < own_rake; rake++) rakes = merge(rakes, space[rake * (RAKE + 1) + RAKE - 1]);
    TYPE lead = rakes, through = space[item + own_rake];
    if (item % RAKE > 0) lead = space[item + own_rake - 1];
    if (own_rake > first_rake && item % RAKE > 0) lead = merge(rakes, lead);
    if (own_rake > first_rake) through = merge(rakes, through);
    const bool has_limit = IS_FLOAT_SUM && !TOTALS && !segment_may_fall && begin + count < length;
    const TYPE limit = has_limit ? carried[first - row] : (TYPE)0;
    for (int turn = 0; turn < EACH; turn++) {
        TYPE value = place > 0 ? merge(lead, own[turn]) : own[turn];
        if (!may_fall) value = AT_MOST(through, value);
        if (HAS_CARRY) value = merge(carry, value);
        tile[PADDED(item * EACH + turn)] = has_limit ? AT_MOST(limit, value) : value;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int turn = 0, at = item; turn < EACH; turn++, at += GROUP)
        if (LINE(at) < rows && COLUMN(at) < count) PUT(base + LINE(at) * length + COLUMN(at), tile[PADDED(at)]);
    if (TOTALS && item < rows) STORE(first + item, tile[PADDED(item * span + count - 1)]);
}
#endif
