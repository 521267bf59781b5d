# The two libraries, bash completion, and installing. See docs/install.md.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
DOCDIR ?= $(DATADIR)/doc/slotcalc
PKGCONFIGDIR ?= $(LIBDIR)/pkgconfig
COMPLETIONDIR ?= $(DATADIR)/bash-completion/completions
installed_program = $(BUILD)/$(if $(SHARED),shared/)slotcalc
INSTALL ?= install
LDCONFIG ?= ldconfig

version := $(shell sed -n 's/^.define SLOTCALC_VERSION "\(.*\)"/\1/p' include/slotcalc/slotcalc.h)
# The number changes only if the API breaks, which it must not.
soname = libslotcalc.so.1
shared_library = $(soname).$(version)
library_objects = $(call objects,$(library_sources)) $(generated_objects)
static_libs = $(shell $(PKG_CONFIG) --static --libs glib-2.0 jansson) -lm

pages = $(notdir $(wildcard man/*))
page_path = $(MANDIR)/man$(subst .,,$(suffix $(1)))/$(1)
documents = README.md ChangeLog LICENSE $(wildcard docs/*.md examples/*.c examples/*/*)
document_directories = $(filter-out ./,$(sort $(dir $(documents))))
under_prefix = $(patsubst $(PREFIX)/%,$${prefix}/%,$(1))
refresh_linker_cache = $(if $(DESTDIR),,if [ "$$(id -u)" -eq 0 ]; then $(LDCONFIG) || :; fi)

.PHONY: install uninstall

all: $(BUILD)/libslotcalc.a $(BUILD)/libslotcalc.so $(BUILD)/slotcalc.bash

# Hidden functions are called and inlined directly, so the program can share these objects.
# objcopy cannot hide the names in objects that are made for link-time optimization.
$(library_objects): compile += -fPIC -fvisibility=hidden -fno-lto
$(library_objects): packaging/install.mk

# The objects are joined into one, so that all names but the public ones can be made local.
$(BUILD)/libslotcalc.a: $(library_objects)
	$(say) AR $@
	$(LD) -r -o $(BUILD)/libslotcalc.o $^
	$(OBJCOPY) --wildcard --keep-global-symbol='slotcalc_*' $(BUILD)/libslotcalc.o
	rm -f $@
	$(AR) rcs $@ $(BUILD)/libslotcalc.o

# nodelete: GLib keeps pointers to the library's static strings.
$(BUILD)/$(shared_library): $(library_objects) packaging/libslotcalc.map
	$(say) LINK $@
	$(link) -shared -Wl,-soname,$(soname),--version-script,packaging/libslotcalc.map,-z,nodelete \
		-o $@ $(library_objects) $(package_libs)

$(BUILD)/libslotcalc.so: $(BUILD)/$(shared_library)
	ln -sf $(shared_library) $(@D)/$(soname)
	ln -sf $(soname) $@

$(BUILD)/slotcalc.bash: packaging/make-completion packaging/slotcalc.bash.in src/cli/option_table.c \
		src/request/option_table.c
	@mkdir -p $(@D)
	$(say) GEN $@
	$^ >$@

install: all $(installed_program)
	$(say) COPY "$(installed_program), the libraries and the documents to $(DESTDIR)$(PREFIX)"
	$(INSTALL) -D -m 755 $(installed_program) "$(DESTDIR)$(BINDIR)/slotcalc"
	ln -sf slotcalc "$(DESTDIR)$(BINDIR)/esub.slotcalc"
	$(INSTALL) -D -m 755 $(BUILD)/$(shared_library) "$(DESTDIR)$(LIBDIR)/$(shared_library)"
	ln -sf $(shared_library) "$(DESTDIR)$(LIBDIR)/$(soname)"
	ln -sf $(soname) "$(DESTDIR)$(LIBDIR)/libslotcalc.so"
	$(INSTALL) -m 644 $(BUILD)/libslotcalc.a "$(DESTDIR)$(LIBDIR)"
	$(INSTALL) -D -m 644 include/slotcalc/slotcalc.h "$(DESTDIR)$(INCLUDEDIR)/slotcalc/slotcalc.h"
	$(INSTALL) -D -m 644 $(BUILD)/slotcalc.bash "$(DESTDIR)$(COMPLETIONDIR)/slotcalc"
	$(INSTALL) -D -m 644 /dev/null "$(DESTDIR)$(PKGCONFIGDIR)/slotcalc.pc"
	sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@LIBDIR@|$(call under_prefix,$(LIBDIR))|' \
		-e 's|@INCLUDEDIR@|$(call under_prefix,$(INCLUDEDIR))|' -e 's|@VERSION@|$(version)|' \
		-e 's|@LIBS@|$(static_libs)|' packaging/slotcalc.pc.in >"$(DESTDIR)$(PKGCONFIGDIR)/slotcalc.pc"
	$(foreach page,$(pages),$(INSTALL) -D -m 644 man/$(page) "$(DESTDIR)$(call page_path,$(page))" &&) :
	for file in $(documents); do $(INSTALL) -D -m 644 $$file "$(DESTDIR)$(DOCDIR)/$$file" || exit; done
	$(refresh_linker_cache)

uninstall:
	$(say) RM "slotcalc's files in $(DESTDIR)$(PREFIX)"
	rm -f $(foreach file,slotcalc esub.slotcalc,"$(DESTDIR)$(BINDIR)/$(file)")
	rm -f $(foreach file,$(shared_library) $(soname) libslotcalc.so libslotcalc.a,"$(DESTDIR)$(LIBDIR)/$(file)")
	rm -f "$(DESTDIR)$(INCLUDEDIR)/slotcalc/slotcalc.h" "$(DESTDIR)$(COMPLETIONDIR)/slotcalc" \
		"$(DESTDIR)$(PKGCONFIGDIR)/slotcalc.pc"
	rm -f $(foreach page,$(pages),"$(DESTDIR)$(call page_path,$(page))")
	for file in $(documents); do rm -f "$(DESTDIR)$(DOCDIR)/$$file" || exit; done
	for directory in $$(printf '%s\n' $(document_directories) | sort -r) ''; do \
		rmdir "$(DESTDIR)$(DOCDIR)/$$directory" 2>/dev/null || :; \
	done
	rmdir "$(DESTDIR)$(INCLUDEDIR)/slotcalc" 2>/dev/null || :
	$(refresh_linker_cache)
