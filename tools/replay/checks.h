/* What follows a call that C accepts: it must complete, and touch only what it was asked to. */

/* The replayed command's event. ORDER ends the arguments of a clEnqueue* call. */
static cl_event command;
#define ORDER wait_for.count, wait_for.items, &command

static bool overran;
/* The one part of a buffer that may change, where the twin knows it. */
static struct { bool known; cl_mem buffer; size_t start, end; } written;

/* These saturate, so that a range that wraps ends past everything. */
static size_t plus(size_t a, size_t b) { return __builtin_add_overflow(a, b, &a) ? SIZE_MAX : a; }
static size_t times(size_t a, size_t b) { return __builtin_mul_overflow(a, b, &a) ? SIZE_MAX : a; }

static size_t size_of(cl_mem memory) { return ASK(size_t, clGetMemObjectInfo, memory, CL_MEM_SIZE); }

static cl_context context_of(cl_mem memory) { return ASK(cl_context, clGetMemObjectInfo, memory, CL_MEM_CONTEXT); }

/* A driver's own memory has no guard page, so an accepted range that leaves it counts as an overrun. */
static void spans(size_t total, size_t offset, size_t size) { overran |= size > 0 && plus(offset, size) > total; }

static void reads(cl_mem buffer, size_t offset, size_t size)
{
    spans(size_of(buffer), offset, size);
    written.known = true;
}

static void writes(cl_mem buffer, size_t offset, size_t size)
{
    reads(buffer, offset, size);
    cl_mem parent = ASK(cl_mem, clGetMemObjectInfo, buffer, CL_MEM_ASSOCIATED_MEMOBJECT);
    written.buffer = parent ? parent : buffer;
    written.start = plus(offset, ASK(size_t, clGetMemObjectInfo, buffer, CL_MEM_OFFSET));
    written.end = plus(written.start, size);
}

/* The byte after a rectangle's last one. */
static size_t end_of(Origin origin, Region region, size_t row, size_t slice)
{
    if (!region[0] || !region[1] || !region[2]) return 0;
    row = row ? row : region[0];
    slice = slice ? slice : times(row, region[1]);
    size_t last_row = plus(times(plus(origin[2], region[2] - 1), slice), times(plus(origin[1], region[1] - 1), row));
    return plus(last_row, plus(origin[0], region[0]));
}

/* Sets the user events, and waits for every command. */
static void settle(void)
{
    for (int index = 0; index < kept_count; index++) {
        if (kept[index].kind == UNSET_EVENT) clSetUserEventStatus(kept[index].handle, CL_COMPLETE);
    }
    for (int index = 0; index < kept_count; index++) {
        if (kept[index].kind == QUEUE) clFlush(kept[index].handle);
    }
    for (int index = 0; index < kept_count; index++) {
        if (kept[index].kind == QUEUE) clFinish(kept[index].handle);
    }
    if (command) accepted(clWaitForEvents(1, &command));
    if (command) accepted(ASK(cl_int, clGetEventInfo, command, CL_EVENT_COMMAND_EXECUTION_STATUS));
}

/* Through a copy, since the buffer's flags may keep the host out. */
static unsigned char *contents(cl_mem buffer)
{
    size_t size = size_of(buffer);
    cl_command_queue queue = plain_queue(context_of(buffer));
    cl_mem copy = keep(MEMORY, clCreateBuffer(context_of(buffer), 0, size, NULL, &error));
    unsigned char *all = host(size);
    accepted(clEnqueueCopyBuffer(queue, buffer, copy, 0, 0, size, 0, NULL, NULL));
    accepted(clEnqueueReadBuffer(queue, copy, CL_TRUE, 0, size, all, 0, NULL, NULL));
    return all;
}

static void check_unchanged(cl_mem buffer)
{
    const unsigned char *all = contents(buffer);
    for (size_t at = 0, size = size_of(buffer); at < size; at++) {
        bool may_change = buffer == written.buffer && at >= written.start && at < written.end;
        if (all[at] != BUFFER_BYTE && !may_change) verdict("corrupts", "a buffer changed outside the range");
    }
}

static int run_case(void (*replay)(void))
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    replay();
    settle();
    if (overran) verdict("corrupts", "it took a range that leaves the memory");
    check_canaries();
    for (int index = 0; written.known && index < kept_count; index++) {
        if (kept[index].kind == BUFFER) check_unchanged(kept[index].handle);
    }
    if (command) clReleaseEvent(command);
    release_all();
    verdict("runs correctly", "");
}
