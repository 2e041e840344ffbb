# Builds and installs libpace25519. Needs GNU make and a C compiler with its binutils. Run from the top of the tree.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
BUILD ?= build
LDCONFIG ?= ldconfig
SHARED ?= $(if $(filter -static,$(CC) $(CFLAGS) $(LDFLAGS)),no,yes)

include src/library/units.mk

SONAME := libpace25519.so.0
$(if $(filter yes no,$(SHARED)),,$(error SHARED must be yes or no))
WITH_SHARED := $(filter yes,$(SHARED))

# A group of files is built if the compiler defines all the macros that it needs.
TARGET := $(shell $(CC) $(CPPFLAGS) $(CFLAGS) -dM -E -x c /dev/null 2>/dev/null | cut -d ' ' -f 2)
BUILT := $(foreach group,$(GROUPS),$(if $(filter-out $(TARGET),$($(group)_NEEDS)),,$(group)))

# implementations.toml gives the reasons for these flags.
COMPILE = $(CC) $(sort $(foreach macro,$(TARGET),$(DEFAULT_$(macro)))) $(CPPFLAGS) $(CFLAGS) $(FIXED_FLAGS) -MMD -MP
# It has no constructors, and on some systems the start files would take away its marks for CET or BTI.
LINK = $(CC) $(CPPFLAGS) $(CFLAGS) -shared -nostartfiles -Wl,-z,relro,-z,now,-z,noexecstack,-z,text

# A group's name, and one of its sources. The object's name is unique, as a member of an archive should be.
object_of = $(BUILD)/$(1)/$(1)-$(notdir $(2)).o
define compile_rule
$(call object_of,$(1),$(2)): $(2) $(BUILD)/settings
	@mkdir -p $$(@D)
	$$(COMPILE) $$($(1)_FLAGS) '-DCRYPTO_NAMESPACE(name)=pace25519_internal_$(1)_$$(HASH)$$(HASH)name' \
	  -DSOURCE_NAME=$(basename $(notdir $(2))) -c $$< -o $$@
endef
OBJECTS := $(foreach group,$(BUILT),$(foreach source,$($(group)_SOURCES),$(call object_of,$(group),$(source))))
HASH := \#

.PHONY: library install uninstall always
.DELETE_ON_ERROR:

library: $(BUILD)/libpace25519.a $(if $(WITH_SHARED),$(BUILD)/$(SONAME))

$(foreach group,$(BUILT),$(foreach source,$($(group)_SOURCES),$(eval $(call compile_rule,$(group),$(source)))))
-include $(OBJECTS:.o=.d)
# Those lists may name a source that an update has moved.
src/%.c: ;
src/%.S: ;

# Rewritten only when the commands change, so that another CC or CFLAGS rebuilds everything.
$(BUILD)/settings: export SETTINGS = $(COMPILE) $(LDFLAGS) $(foreach group,$(BUILT),$($(group)_FLAGS) $($(group)_SOURCES))
$(BUILD)/settings: always
	@mkdir -p $(@D)
	@printf '%s\n' "$$SETTINGS" | cmp -s - $@ || printf '%s\n' "$$SETTINGS" >$@

# A program takes from the archive only the objects that its calls lead to.
$(BUILD)/libpace25519.a: $(OBJECTS)
	rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/$(SONAME): $(OBJECTS)
	$(LINK) -Wl,-soname,$(SONAME) $(LDFLAGS) -o $@ $^

PKG_CONFIG_FILE = $(LIBDIR)/pkgconfig/pace25519.pc
CMAKE_FOLDER = $(LIBDIR)/cmake/pace25519
CMAKE_FILES := pace25519-config.cmake pace25519-config-version.cmake

install: library
	sh src/library/describe.sh "$(BUILD)" "$(PREFIX)" "$(LIBDIR)" "$(INCLUDEDIR)" $(VERSION) $(SONAME) $(SHARED)
	install -d "$(DESTDIR)$(INCLUDEDIR)" "$(DESTDIR)$(LIBDIR)/pkgconfig" "$(DESTDIR)$(CMAKE_FOLDER)"
	install -m 644 src/library/pace25519.h "$(DESTDIR)$(INCLUDEDIR)"
	install -m 644 $(BUILD)/libpace25519.a "$(DESTDIR)$(LIBDIR)"
	install -m 644 $(BUILD)/pace25519.pc "$(DESTDIR)$(PKG_CONFIG_FILE)"
	install -m 644 $(addprefix $(BUILD)/,$(CMAKE_FILES)) "$(DESTDIR)$(CMAKE_FOLDER)"
ifdef WITH_SHARED
	install -m 755 $(BUILD)/$(SONAME) "$(DESTDIR)$(LIBDIR)/libpace25519.so.$(VERSION)"
	ln -sf libpace25519.so.$(VERSION) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libpace25519.so"
	@$(call refresh_loader,$(LDCONFIG) && $(LDCONFIG) -p | grep -qF $(SONAME) || \
	  echo "To let programs find $(SONAME) add $(LIBDIR) to /etc/ld.so.conf or to LD_LIBRARY_PATH" >&2)
endif

# Only root can, and a staged install leaves it to the package manager.
refresh_loader = if [ -z "$(DESTDIR)" ] && [ "$(LDCONFIG)" != : ] && [ "$$(id -u)" = 0 ]; then PATH="$$PATH:/sbin"; $(1); fi

uninstall:
	rm -f "$(DESTDIR)$(INCLUDEDIR)/pace25519.h" "$(DESTDIR)$(PKG_CONFIG_FILE)" \
	  $(foreach file,$(CMAKE_FILES),"$(DESTDIR)$(CMAKE_FOLDER)/$(file)") \
	  $(foreach end,a so so.0 so.$(VERSION),"$(DESTDIR)$(LIBDIR)/libpace25519.$(end)")
	@$(call refresh_loader,$(LDCONFIG) || true)
