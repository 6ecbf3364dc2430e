/* The types of the twins' parameters. Their names tell Translator.php how to write each PHP argument. */

typedef struct { cl_uint count; void *items; } List;
typedef List Devices, Events, Memories, Programs, Sizes, SharedList, Texts, Binaries, Headers;
typedef struct { void *start; size_t size; } Bytes;
typedef Bytes Shared, Value;
typedef const char *Text;
typedef const size_t *Origin, *Region;
/* Ends with a zero. */
typedef const intptr_t *Properties;
/* A kernel with valid arguments. */
typedef cl_kernel BoundKernel;
/* A memory object, of which the twin maps a part. */
typedef cl_mem Mapping;

#define LIST(type, ...) ((List){sizeof((type[]){__VA_ARGS__}) / sizeof(type), (type[]){__VA_ARGS__}})
#define EMPTY ((List){0, NULL})
#define NO_BYTES ((Bytes){NULL, 0})
#define TRIPLE(...) ((const size_t[3]){__VA_ARGS__})

enum { MOST = 64, CANARY = 0xC5 };

static Bytes host_blocks[MOST];
static int host_block_count;

static size_t slack_before(size_t size) { return -size % getpagesize(); }

/* Zeros that end at a guard, with canaries in front. A size that no process could have gives the guard alone. */
static void *host(size_t size)
{
    /* Wide, so that a pitch does not step over it. */
    const size_t guard = (size_t)1 << 30;
    size = size > (size_t)1 << 42 ? 0 : size;
    size_t slack = slack_before(size);
    char *all = mmap(NULL, 2 * guard + slack + size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (all == MAP_FAILED || mprotect(all + guard, slack + size, PROT_READ | PROT_WRITE)) must(CL_OUT_OF_HOST_MEMORY);
    memset(all + guard, CANARY, slack);
    host_blocks[host_block_count++] = (Bytes){all + guard + slack, size};
    return all + guard + slack;
}

static Bytes bytes(const void *content, size_t size) { return (Bytes){memcpy(host(size), content, size), size}; }

static Bytes repeated(int byte, size_t size) { return (Bytes){memset(host(size), byte, size), size}; }

static void check_canaries(void)
{
    for (int block = 0; block < host_block_count; block++) {
        const unsigned char *start = host_blocks[block].start;
        for (size_t back = slack_before(host_blocks[block].size); back > 0; back--) {
            if (*(start - back) != CANARY) verdict("corrupts", "it wrote in front of the host's memory");
        }
    }
}
