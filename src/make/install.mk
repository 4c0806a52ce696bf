# `make install` and `make uninstall` honour PREFIX and DESTDIR; `make install-lib` needs no GL; `make deb` packages it all.
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
# The folder under PREFIX that this Python searches, or else the usual one. With no Python it is empty, and unused.
PYTHON ?= python3
PYTHONDIR ?= $(shell $(PYTHON) -c 'import os, site, sys, sysconfig; prefix = os.path.normpath(sys.argv[1]); \
    known = [d for d in [*site.getsitepackages(), site.getusersitepackages()] if d.startswith(prefix + "/lib/")]; \
    print([*known, sysconfig.get_path("purelib", "posix_prefix", {"base": prefix})][0])' "$(PREFIX)" 2>/dev/null)

VERSION := $(shell sed -n 's/.*define GEL_VERSION "\(.*\)"/\1/p' src/include/gelatin/base.h)
SONAME := libgelatin.so.$(firstword $(subst ., ,$(VERSION)))
SHARED_LIBRARY := libgelatin.so.$(VERSION)

$(BUILD)/$(SHARED_LIBRARY): $(LIB_OBJECTS) src/make/exports.map
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME),--version-script=src/make/exports.map,-z,defs \
	    $(LIB_OBJECTS) -lm -pthread -o $@

$(BUILD)/libgelatin.so: $(BUILD)/$(SHARED_LIBRARY)
	ln -sf $(SHARED_LIBRARY) $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@

$(BUILD)/gelatin.dll: $(LIB_OBJECTS) src/make/exports.map
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -static-libgcc -Wl,--version-script=src/make/exports.map \
	    -Wl,--out-implib,$(BUILD)/libgelatin.dll.a $(LIB_OBJECTS) -o $@

# WebAssembly has only the archive.
lib: $(if $(WINDOWS),$(BUILD)/gelatin.dll,$(if $(filter wasm%,$(MACHINE)),,$(BUILD)/libgelatin.so))

# CI holds the library to this list. A name may be added, but never taken off: programs that are already built call it.
EXPORTS ?= .ci/exports.txt
.PHONY: exports
exports: $(BUILD)/libgelatin.so
	nm -D --defined-only $< | awk '{print $$3}' | LC_ALL=C sort > $(EXPORTS)

# Each file is SOURCE:PLACE, so that installing and uninstalling read one list.
DATA_FILES := \
    $(BUILD)/gelatin.1:man/man1/gelatin.1 \
    $(BUILD)/completions/gelatin.bash:bash-completion/completions/gelatin \
    $(BUILD)/completions/_gelatin:zsh/$(or $(ZSH_FOLDER),site-functions)/_gelatin \
    $(BUILD)/completions/gelatin.fish:fish/vendor_completions.d/gelatin.fish \
    src/app/gelatin.svg:icons/hicolor/scalable/apps/gelatin.svg \
    src/make/gelatin-mime.xml:mime/packages/gelatin.xml \
    LICENSE:doc/gelatin/copyright \
    $(foreach page,$(wildcard README.md docs/*.md docs/images/*),$(page):doc/gelatin/$(page))
HEADERS := $(wildcard src/include/gelatin/*.h)
PYTHON_FILES := $(wildcard src/python/gelatin/*.py) src/python/gelatin/py.typed
PYTHON_PACKAGE = $(DESTDIR)$(PYTHONDIR)/gelatin
source_of = $(word 1,$(subst :, ,$1))
place_of = "$(DESTDIR)$(DATADIR)/$(word 2,$(subst :, ,$1))"

define newline


endef

# A package manager refreshes these caches itself, and a machine with no desktop has none.
REFRESH_DESKTOP = $(if $(DESTDIR),,@update-mime-database "$(DATADIR)/mime" 2>/dev/null; \
    update-desktop-database -q "$(DATADIR)/applications" 2>/dev/null; true)
REFRESH_LOADER = $(if $(DESTDIR),,@if [ "$$(id -u)" = 0 ]; then PATH="$$PATH:/sbin" ldconfig; fi)

.PHONY: install install-lib install-python uninstall deb
install-lib: lib
	install -d "$(DESTDIR)$(LIBDIR)/pkgconfig" "$(DESTDIR)$(INCLUDEDIR)/gelatin"
	install -m 644 $(HEADERS) "$(DESTDIR)$(INCLUDEDIR)/gelatin"
	install -m 644 $(BUILD)/libgelatin.a $(BUILD)/$(SHARED_LIBRARY) "$(DESTDIR)$(LIBDIR)"
	ln -sf $(SHARED_LIBRARY) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libgelatin.so"
	printf '%s\n' "prefix=$(PREFIX)" "libdir=$(LIBDIR)" "includedir=$(INCLUDEDIR)" | sed 's/ /\\ /g' | \
	    cat - src/make/gelatin.pc.in | sed 's/@VERSION@/$(VERSION)/' > $(BUILD)/gelatin.pc
	install -m 644 $(BUILD)/gelatin.pc "$(DESTDIR)$(LIBDIR)/pkgconfig"
	$(REFRESH_LOADER)

define INSTALL_PYTHON
install -d "$(PYTHON_PACKAGE)"
install -m 644 $(PYTHON_FILES) "$(PYTHON_PACKAGE)"
ln -sf "$$(realpath --relative-to="$(PYTHON_PACKAGE)" "$(DESTDIR)$(LIBDIR)")/$(SONAME)" "$(PYTHON_PACKAGE)"
endef

define UNINSTALL_PYTHON
@cd "$(PYTHON_PACKAGE)" 2>/dev/null || exit 0; rm -rf $(notdir $(PYTHON_FILES)) $(SONAME) __pycache__
@rmdir "$(PYTHON_PACKAGE)" 2>/dev/null || true
endef

install-python: install-lib
	$(if $(PYTHONDIR),$(INSTALL_PYTHON),@echo "The Python package is left out, for want of a PYTHONDIR or $(PYTHON).")

install: install-python $(BUILD)/gelatin $(BUILD)/gelatin.1 $(COMPLETIONS)
	install -D -m 755 $(BUILD)/gelatin "$(DESTDIR)$(BINDIR)/gelatin"
	$(foreach file,$(DATA_FILES),@install -D -m 644 $(call source_of,$(file)) $(call place_of,$(file))$(newline))
	{ cat src/make/gelatin.desktop.in; echo 'Exec="$(BINDIR)/gelatin" %F'; } > $(BUILD)/gelatin.desktop
	install -D -m 644 $(BUILD)/gelatin.desktop "$(DESTDIR)$(DATADIR)/applications/gelatin.desktop"
	$(REFRESH_DESKTOP)

uninstall:
	rm -f "$(DESTDIR)$(BINDIR)/gelatin" "$(DESTDIR)$(DATADIR)/applications/gelatin.desktop"
	rm -f $(foreach file,libgelatin.a libgelatin.so $(SONAME) $(SHARED_LIBRARY) pkgconfig/gelatin.pc,"$(DESTDIR)$(LIBDIR)/$(file)")
	rm -f $(foreach file,$(notdir $(HEADERS)),"$(DESTDIR)$(INCLUDEDIR)/gelatin/$(file)")
	@rm -f $(foreach file,$(DATA_FILES),$(call place_of,$(file)))
	$(if $(PYTHONDIR),$(UNINSTALL_PYTHON))
	@rmdir "$(DESTDIR)$(INCLUDEDIR)/gelatin" \
	    $(foreach folder,/docs/images /docs /,"$(DESTDIR)$(DATADIR)/doc/gelatin$(folder)") 2>/dev/null || true
	$(REFRESH_LOADER)
	$(REFRESH_DESKTOP)

deb: all
	@$(PACKAGES) check deb
	rm -rf $(BUILD)/deb
	$(MAKE) -s install PREFIX=/usr DESTDIR=$(abspath $(BUILD))/deb/debian/gelatin ZSH_FOLDER=vendor-completions \
	    LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH) PYTHONDIR=/usr/lib/python3/dist-packages
	bash src/make/deb.sh $(BUILD) $(VERSION)
