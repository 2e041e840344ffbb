/* Names the start and the end of one object's code, and of its constants, for warm_up.h. The build
   includes this before each source, C or assembly, and defines SOURCE_NAME. The assembler puts
   subsection 1 after all that the source itself goes on to write. */
#ifndef PACE25519_EXTENT_H
#define PACE25519_EXTENT_H

/* clang-format off */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is assembly */
#define EXTENT_LABEL(name) .globl name; .hidden name; name:
#define EXTENT(section, name)                                                     \
  .pushsection section; EXTENT_LABEL(CRYPTO_NAMESPACE(name##_start));             \
  .subsection 1; EXTENT_LABEL(CRYPTO_NAMESPACE(name##_end)); .popsection
#define EXTENTS_OF(source) EXTENT(.text, source##_code); EXTENT(.rodata, source##_constants)
/* clang-format on */

/* These two expand their argument before it is pasted or quoted. */
#define EXTENTS(source) EXTENTS_OF(source)
#define EXTENT_TEXT(...) EXTENT_QUOTED(__VA_ARGS__)
#define EXTENT_QUOTED(...) #__VA_ARGS__

#ifdef __ASSEMBLER__
EXTENTS(SOURCE_NAME)
#else
__asm__(EXTENT_TEXT(EXTENTS(SOURCE_NAME)));
#endif

#endif
