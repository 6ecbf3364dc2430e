

// The start of a probe. The empty lines above end the source's last, even after a backslash.
#pragma clang diagnostic ignored "-Weverything"
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define OPENCL_SAME(A, B) __builtin_types_compatible_p(A, B)
// Only an array changes its type behind a comma.
#define OPENCL_IS_ARRAY(T) !OPENCL_SAME(T, __typeof__((0, *(T *)0)))
#define OPENCL_ELEMENT(T) __typeof__(*__builtin_choose_expr(OPENCL_IS_ARRAY(T), *(T *)0, (T *)0))
