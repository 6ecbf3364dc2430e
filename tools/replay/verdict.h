/* How a case ends. It prints one line, since a driver may exit with any status. */

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { TICKS_PER_SECOND = 10, IDLE_SECONDS = 2, MOST_KILOBYTES = 2 << 20 };

static int busy_seconds = 15;

/* Where a creating call leaves its code. */
static cl_int error;

static _Noreturn void verdict(const char *name, const char *detail)
{
    dprintf(STDOUT_FILENO, "\n@verdict %s: %s\n", name, detail);
    _exit(0);
}

static void end_unless_success(const char *name, cl_int status)
{
    char detail[32];
    snprintf(detail, sizeof detail, "error %d", status);
    if (status != CL_SUCCESS) verdict(name, detail);
}

/* For a step that only prepares or inspects the call. */
static void must(cl_int status) { end_unless_success("not rebuilt", status); }

/* For the call itself, and for the first use of what it made. */
static void accepted(cl_int status) { end_unless_success("C refuses too", status); }

static bool has_child(void)
{
    siginfo_t child;
    return waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0;
}

static void *watch(void *unused)
{
    clock_t before = clock();
    for (int tick = 0, idle = 0; tick < busy_seconds * TICKS_PER_SECOND; tick++) {
        usleep(1000000 / TICKS_PER_SECOND);
        clock_t now = clock();
        idle = now - before < CLOCKS_PER_SEC / 500 ? idle + 1 : 0;
        before = now;
        /* A deadlock uses no processor time, so it shows long before the limit. A child may be a driver's linker. */
        if (idle > IDLE_SECONDS * TICKS_PER_SECOND && !has_child()) verdict("hangs", "idle");
        struct rusage usage;
        getrusage(RUSAGE_SELF, &usage);
        if (usage.ru_maxrss > MOST_KILOBYTES) verdict("hangs", "it takes ever more memory");
    }
    verdict("hangs", "busy");
    return unused;
}

/* A crash before this line is the scene's, not the call's. */
static void begin_call(void)
{
    pthread_t watchdog;
    dprintf(STDOUT_FILENO, "\n@call\n");
    pthread_create(&watchdog, NULL, watch, NULL);
}
