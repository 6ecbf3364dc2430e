// Values of BITS become unsigned keys in the same order, with every NaN last. `flip` is ALL to reverse it, or 0.
#define ALL ((KEY)(BITS)-1)
#define SIGN ((KEY)(ALL ^ (ALL >> 1)))
#if defined(INFINITE)
#define TO_KEY(T, v) ((T)(((v) & (T)(ALL >> 1)) > (T)INFINITE ? (T)ALL : (v) >= (T)SIGN ? (v) ^ ALL : (v) | SIGN) ^ flip)
#define FROM_KEY(T, k) ((T)((k) ^ flip) >= (T)SIGN ? (k) ^ flip ^ SIGN : (k) ^ flip ^ ALL)
// The two zeros have neighbouring keys, and count as equal.
#define RANK(T, k) ((k) == (T)(SIGN - 1) ? (T)SIGN : (k))
#else
#define TO_KEY(T, v) ((v) ^ (KEY)(IS_SIGNED ? flip ^ SIGN : flip))
#define FROM_KEY TO_KEY
#define RANK(T, k) (k)
#endif

