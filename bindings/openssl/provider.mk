# Builds and installs the OpenSSL provider. It holds its own copy of the library, and exports only its entry point.

OPENSSL_CFLAGS ?= $(shell pkg-config --cflags libcrypto)
OPENSSL_LIBS ?= $(or $(shell pkg-config --libs libcrypto),-lcrypto)
PROVIDER ?= $(BUILD)/pace25519.so

.PHONY: provider install-provider uninstall-provider

# Always, since it is quick, and another OpenSSL may be meant than last time.
provider: $(BUILD)/libpace25519.a
	$(LINK) -O2 $(FIXED_FLAGS) -Isrc/library $(OPENSSL_CFLAGS) $(wildcard bindings/openssl/*.c) $< \
	  -Wl,--exclude-libs,ALL $(LDFLAGS) $(OPENSSL_LIBS) -o "$(PROVIDER)"

install-provider: provider
	install -d "$(DESTDIR)$(LIBDIR)/ossl-modules"
	install -m 755 "$(PROVIDER)" "$(DESTDIR)$(LIBDIR)/ossl-modules/pace25519.so"

uninstall-provider:
	rm -f "$(DESTDIR)$(LIBDIR)/ossl-modules/pace25519.so"
