/* For the 64-bit directories: what gcc and clang do by themselves only at -O3. */
#ifndef PACE25519_HINTS_H
#define PACE25519_HINTS_H

#define UNROLL _Pragma("GCC unroll 16")
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* -Os asks for small code, and these two make the most: a long loop unrolled, and a large function
   inlined in several places. */
#ifdef __OPTIMIZE_SIZE__
#define UNROLL_LONG _Pragma("GCC unroll 1")
#define LARGE_INLINE static
#else
#define UNROLL_LONG _Pragma("GCC unroll 20")
#define LARGE_INLINE ALWAYS_INLINE
#endif

#endif
