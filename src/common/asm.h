/* What the generated assembly needs to know about the assembler and the object format. */
#ifndef PACE25519_ASM_H
#define PACE25519_ASM_H

/* clang-format off */
/* A file is for x86-64 unless it defines FOR_AARCH64. */
#if defined(FOR_AARCH64) && !defined(__AARCH64EL__)
#error "needs little-endian aarch64"
#elif !defined(FOR_AARCH64) && !defined(__x86_64__)
#error "needs x86-64"
#elif !defined(__LP64__) || !defined(__ELF__)
#error "needs 64-bit pointers and ELF objects"
#endif

/* Without this note the linker makes the stack executable. */
.section .note.GNU-stack, "", @progbits

/* A compiler may ask for protections of control flow. We can claim each: every entry has the
   landing pad that an indirect call needs, and no function touches its return address. Bit 0 stands
   for landing pads on both architectures. */
#ifdef __x86_64__
.att_syntax prefix /* clang applies -masm=intel to assembly files too */
#define PROPERTY 0xc0000002 /* GNU_PROPERTY_X86_FEATURE_1_AND */
#define LANDING_PAD endbr64
#ifdef __CET__
#define CLAIMED (__CET__ & 3)
#endif
#else
#define PROPERTY 0xc0000000 /* GNU_PROPERTY_AARCH64_FEATURE_1_AND */
#define LANDING_PAD hint #34 /* bti c, in the spelling that every assembler takes */
#if defined(__ARM_FEATURE_BTI_DEFAULT) && defined(__ARM_FEATURE_GCS_DEFAULT)
#define CLAIMED 7
#elif defined(__ARM_FEATURE_BTI_DEFAULT)
#define CLAIMED 3
#elif defined(__ARM_FEATURE_PAC_DEFAULT)
#define CLAIMED 2
#endif
#endif

/* The linker turns a protection off for the whole program unless every object has this note. */
#ifdef CLAIMED
.section .note.gnu.property, "a", @note
.p2align 3
.long 4, 16, 5    /* the bytes of the owner's name and of the property; NT_GNU_PROPERTY_TYPE_0 */
.asciz "GNU"
.long PROPERTY, 4 /* and the bytes of its value */
.long CLAIMED
.p2align 3
#else
#define CLAIMED 0
#endif

#if CLAIMED & 1
#define LANDING LANDING_PAD
#else
#define LANDING
#endif

/* Every function is internal, so a shared library neither exports it nor calls it through a PLT. */
#define FUNCTION(name) \
  .text; .p2align 5; .globl name; .hidden name; .type name, @function; name: .cfi_startproc; LANDING
#define END(name) .cfi_endproc; .size name, . - name
/* clang-format on */

#endif
