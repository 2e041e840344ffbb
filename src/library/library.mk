# Builds and installs libpace25519. Needs GNU make and a C compiler with its binutils. Run from the top of the tree.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
BUILD ?= build

include src/library/units.mk

SONAME := libpace25519.so.0

# A group of files is built if the compiler defines all the macros that it needs.
TARGET := $(shell $(CC) $(CPPFLAGS) $(CFLAGS) -dM -E -x c /dev/null 2>/dev/null | cut -d ' ' -f 2)
BUILT := $(foreach group,$(GROUPS),$(if $(filter-out $(TARGET),$($(group)_NEEDS)),,$(group)))

# CFLAGS may override what stands before it. After it: without a PLT, no lazy binding saves secret registers below
# the stack that is wiped; and without LTO, the code that was checked is the code that every program runs.
COMPILE = $(CC) -O3 $(if $(filter __x86_64__,$(TARGET)),-fcf-protection) $(CPPFLAGS) $(CFLAGS) \
  -fPIC -fvisibility=hidden -fno-plt -fno-lto -MMD -MP

# A group's name, and one of its sources. The object's name is unique, as a member of an archive should be.
object_of = $(BUILD)/$(1)/$(1)-$(notdir $(2)).o
define compile_rule
$(call object_of,$(1),$(2)): $(2) $(BUILD)/settings
	@mkdir -p $$(@D)
	$$(COMPILE) $$($(1)_FLAGS) '-DCRYPTO_NAMESPACE(name)=pace25519_internal_$(1)_$$(HASH)$$(HASH)name' -c $$< -o $$@
endef
OBJECTS := $(foreach group,$(BUILT),$(foreach source,$($(group)_SOURCES),$(call object_of,$(group),$(source))))
HASH := \#

.PHONY: library install uninstall always
.DELETE_ON_ERROR:

library: $(BUILD)/libpace25519.a $(BUILD)/$(SONAME)

$(foreach group,$(BUILT),$(foreach source,$($(group)_SOURCES),$(eval $(call compile_rule,$(group),$(source)))))
-include $(OBJECTS:.o=.d)

# Rewritten only when the commands change, so that another CC or CFLAGS rebuilds everything.
$(BUILD)/settings: export SETTINGS = $(COMPILE) $(LDFLAGS) $(foreach group,$(BUILT),$($(group)_FLAGS) $($(group)_SOURCES))
$(BUILD)/settings: always
	@mkdir -p $(@D)
	@printf '%s\n' "$$SETTINGS" | cmp -s - $@ || printf '%s\n' "$$SETTINGS" >$@

# A program takes from the archive only the objects that its calls lead to.
$(BUILD)/libpace25519.a: $(OBJECTS)
	rm -f $@
	$(AR) rcs $@ $^

# It has no constructors, and on some systems the start files would take away its marks for CET.
$(BUILD)/$(SONAME): $(OBJECTS)
	$(CC) $(CFLAGS) -shared -nostartfiles -Wl,-soname,$(SONAME),-z,relro,-z,now,-z,noexecstack,-z,text $(LDFLAGS) -o $@ $^

install: library
	install -d "$(DESTDIR)$(INCLUDEDIR)" "$(DESTDIR)$(LIBDIR)/pkgconfig"
	install -m 644 src/library/pace25519.h "$(DESTDIR)$(INCLUDEDIR)"
	install -m 644 $(BUILD)/libpace25519.a "$(DESTDIR)$(LIBDIR)"
	install -m 755 $(BUILD)/$(SONAME) "$(DESTDIR)$(LIBDIR)/libpace25519.so.$(VERSION)"
	ln -sf libpace25519.so.$(VERSION) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libpace25519.so"
	printf '%s\n' "prefix=$(call absolute,$(PREFIX))" "libdir=$(call absolute,$(LIBDIR))" \
	  "includedir=$(call absolute,$(INCLUDEDIR))" '' 'Name: pace25519' 'Description: Ed25519 and X25519' \
	  'Version: $(VERSION)' 'Cflags: -I"$${includedir}"' 'Libs: -L"$${libdir}" -lpace25519' >$(BUILD)/pace25519.pc
	install -m 644 $(BUILD)/pace25519.pc "$(DESTDIR)$(LIBDIR)/pkgconfig"

# pkg-config is run from other folders. Unlike make's abspath, this keeps a path with spaces whole.
absolute = $(if $(filter-out /%,$(firstword $(1))),$(CURDIR)/)$(1)

uninstall:
	rm -f "$(DESTDIR)$(INCLUDEDIR)/pace25519.h" "$(DESTDIR)$(LIBDIR)/pkgconfig/pace25519.pc" \
	  $(foreach end,a so so.0 so.$(VERSION),"$(DESTDIR)$(LIBDIR)/libpace25519.$(end)")
