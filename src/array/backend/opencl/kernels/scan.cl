// Running folds by an associative merge(), which need not commute and need have no identity.
#if IS_HALF
#define RESULT half
#define GET(at) vload_half(at, values)
#define STORE(at, value) vstore_half_rte(value, at, out)
#else
#define RESULT TYPE
#define GET(at) (TYPE)values[at]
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

#define STRIP (GPU ? 1 : 256)

// Here a unit is a segment of a strip of columns.
KERNEL scan_columns(SCAN_PARAMETERS, INDEX segment, INDEX columns, INDEX strips) {
    INDEX first = (INDEX)get_global_id(0) * per_item, last = min(first + per_item, units);
    for (INDEX unit = first; unit < last; unit++) {
        INDEX part = unit / strips, column = (unit - part * strips) * STRIP, row = part / segments;
        INDEX begin = (part - row * segments) * segment, end = min(begin + segment, length);
        int count = GPU ? 1 : min(columns - column, (INDEX)STRIP);
        TYPE carry[STRIP], running[STRIP];
        long base = (row * length + begin) * columns + column;
        for (int i = 0; i < count; i++) {
            running[i] = GET(base + i);
            carry[i] = HAS_CARRY ? carried[(part - row - 1) * columns + column + i] : (TYPE)0;
            PUT(base + i, HAS_CARRY ? merge(carry[i], running[i]) : running[i]);
        }
#if GPU
#pragma unroll 8
#endif
        for (INDEX at = begin + 1; at < end; at++) {
            base += columns;
            for (int i = 0; i < count; i++) {
                running[i] = merge(running[i], GET(base + i));
                PUT(base + i, HAS_CARRY ? merge(carry[i], running[i]) : running[i]);
            }
        }
        for (int i = 0; TOTALS && i < count; i++) STORE(part * columns + column + i, running[i]);
    }
}

KERNEL scan_by_item(SCAN_PARAMETERS) {
    INDEX first = (INDEX)get_global_id(0) * per_item, last = min(first + per_item, units);
    for (INDEX unit = first; unit < last; unit++) {
        FIND(unit)
        TYPE running = GET(base);
        PUT(base, HAS_CARRY ? merge(carry, running) : running);
        for (int i = 1; i < count; i++) {
            running = merge(running, GET(base + i));
            PUT(base + i, HAS_CARRY ? merge(carry, running) : running);
        }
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
    barrier(CLK_LOCAL_MEM_FENCE);
    own[0] = tile[PADDED(item * EACH)];
    for (int turn = 1; turn < EACH; turn++) own[turn] = merge(own[turn - 1], tile[PADDED(item * EACH + turn)]);
    space[item + item / RAKE] = own[EACH - 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < GROUP / RAKE) {
        local TYPE *rake = space + item * (RAKE + 1);
        TYPE running = rake[0];
        for (int at = 1; at < RAKE; at++) rake[at] = running = at & (team - 1) ? merge(running, rake[at]) : rake[at];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    // The totals of the team's whole rakes before the last work-item's, and then that one's own.
    int before = item - min(place, 1), rake = (item - place) / RAKE;
    TYPE lead = space[min(rake * RAKE + RAKE - 1, before) + rake];
    while (++rake <= before / RAKE) lead = merge(lead, space[min(rake * RAKE + RAKE - 1, before) + rake]);
    for (int turn = 0; turn < EACH; turn++) {
        TYPE value = place > 0 ? merge(lead, own[turn]) : own[turn];
        tile[PADDED(item * EACH + turn)] = HAS_CARRY ? merge(carry, value) : value;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int turn = 0, at = item; turn < EACH; turn++, at += GROUP)
        if (LINE(at) < rows && COLUMN(at) < count) PUT(base + LINE(at) * length + COLUMN(at), tile[PADDED(at)]);
    if (TOTALS && item < rows) STORE(first + item, tile[PADDED(item * span + count - 1)]);
}
#endif
