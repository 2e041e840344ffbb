/* While x86-64's trap flag is set, SIGTRAP arrives after every instruction. */
#ifndef PACE25519_STEPPING_H
#define PACE25519_STEPPING_H

#define TOGGLE_TRAP_FLAG() \
  __asm__ volatile("pushfq; xorq $0x100, (%%rsp); popfq" : : : "memory", "cc")

#endif
