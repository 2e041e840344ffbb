/* A plugin for QEMU. At each getppid of the program, it prints a hash of the instruction addresses
   since the last one, a hash of the addresses read and written, and how many there were of those.

   Debian ships no header for plugins, so these declarations follow QEMU's manual. Define VERSION
   as the version of that interface which the emulator takes. */
#include <inttypes.h>
#include <stdio.h>

typedef uint64_t plugin;
void qemu_plugin_register_vcpu_tb_trans_cb(plugin, void (*)(plugin, void *));
void qemu_plugin_register_vcpu_tb_exec_cb(void *, void (*)(unsigned, void *), int, void *);
void qemu_plugin_register_vcpu_mem_cb(void *, void (*)(unsigned, uint32_t, uint64_t, void *), int,
                                      int, void *);
void qemu_plugin_register_vcpu_syscall_cb(plugin, void (*)(plugin, unsigned, int64_t));
size_t qemu_plugin_tb_n_insns(const void *);
uint64_t qemu_plugin_tb_vaddr(const void *);
void *qemu_plugin_tb_get_insn(const void *, size_t);

#ifndef VERSION
#define VERSION 1
#endif
int qemu_plugin_version = VERSION;

enum { NO_REGISTERS = 0, READS_AND_WRITES = 3, GETPPID = 173 };
static uint64_t branches, addresses, accesses;

static uint64_t mixed(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

static void on_block(unsigned cpu, void *start) {
  (void)cpu, branches = mixed(branches, (uintptr_t)start);
}

static void on_access(unsigned cpu, uint32_t kind, uint64_t address, void *unused) {
  (void)cpu, (void)kind, (void)unused, addresses = mixed(addresses, address), accesses++;
}

static void on_translation(plugin id, void *block) {
  void *start = (void *)qemu_plugin_tb_vaddr(block); /* NOLINT(performance-no-int-to-ptr) */
  (void)id, qemu_plugin_register_vcpu_tb_exec_cb(block, on_block, NO_REGISTERS, start);
  for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
    qemu_plugin_register_vcpu_mem_cb(qemu_plugin_tb_get_insn(block, i), on_access, NO_REGISTERS,
                                     READS_AND_WRITES, NULL);
  }
}

static void on_system_call(plugin id, unsigned cpu, int64_t number) {
  (void)id, (void)cpu;
  if (number != GETPPID) return;
  fprintf(stderr, "%" PRIx64 " %" PRIx64 " %" PRIu64 "\n", branches, addresses, accesses);
  branches = addresses = accesses = 0;
}

int qemu_plugin_install(plugin id) {
  qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
  qemu_plugin_register_vcpu_syscall_cb(id, on_system_call);
  return 0;
}
