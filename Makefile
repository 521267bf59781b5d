# make          build/slotcalc, its link build/esub.slotcalc, and the libraries; V=1 shows commands
# make setup    install what is missing, with apt or dnf
# make demo     run the example
# make check    run the tests; with SANITIZE=address,undefined BUILD=build/asan, under sanitizers
# make lint     check format, static analysis, strict warnings, scripts, manual pages and layers
# make bench    measure speed and memory; docs/testing.md has fuzz, coverage and the other checks
# make install  see docs/install.md, also for uninstall, dist, deb, rpm and portable

BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
BISON ?= bison
FLEX ?= flex
OBJCOPY ?= objcopy

# $(say) STEP FILE prints a short line, except under "make -s". Commands are shown only with V=1.
say := $(if $(findstring s,$(firstword -$(MAKEFLAGS))),@:,@printf '  %-6s %s\n')
ifneq ($(V),1)
.SILENT:
endif

# Evaluated when a recipe runs, so that "make setup demo" sees what setup has installed.
package_cflags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags glib-2.0 jansson))
package_libs = $(shell $(PKG_CONFIG) --libs glib-2.0 jansson) -lm

warnings = -Wall -Wextra -Wconversion -Wsign-conversion -Wshadow -Wformat=2 -Wwrite-strings \
	-Wstrict-prototypes -Wmissing-prototypes -Wundef -Wvla -Werror=deprecated-declarations
sanitizers = $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
cppflags = -std=c11 -D_DEFAULT_SOURCE -D_XOPEN_SOURCE=700 -Iinclude -Isrc -isystem $(BUILD)/grammar \
	-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_56 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_56 \
	$(package_cflags) $(CPPFLAGS)
compile = $(CC) $(cppflags) -fno-strict-aliasing -fno-trapping-math $(sanitizers) $(CFLAGS) -MD -MP
link = $(CC) $(sanitizers) $(CFLAGS) $(LDFLAGS)

program_sources = $(wildcard src/cli/*.c)
hook_sources = $(wildcard src/esub/*.c)
library_sources = $(filter-out $(program_sources) $(hook_sources),$(wildcard src/*/*.c src/*/*/*.c))
test_sources = $(wildcard tests/test_*.c)
support_sources = $(wildcard tests/support/*.c)
sources = $(library_sources) $(hook_sources) $(program_sources) $(test_sources) $(support_sources) \
	$(wildcard tests/mocks/*.c tests/bench/*.c tests/fuzz/*.c examples/*.c)
headers = $(wildcard include/*/*.h src/*/*.h src/*/*/*.h tests/*/*.h)
scripts = .ci/run packaging/install-deps tests/data/esub/hook.sh $(wildcard tests/data/live/*.sh)
scripts += $(wildcard packaging/make-* tests/install/*.sh) packaging/slotcalc.bash.in
scripts += tests/coverage tests/edges tests/layers tests/fuzz/make-seeds $(wildcard examples/workflows/*)
scripts += tests/slurm/lab
python_sources = $(wildcard tests/slurm/*.py tests/fuzz/*.py)

objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
parser_header = $(BUILD)/grammar/resreq.tab.h
generated_objects = $(BUILD)/grammar/resreq.tab.o $(BUILD)/grammar/resreq.lex.o
# The program, the tests and the fuzzers link this archive, in which every name is visible.
internal_library = $(BUILD)/internal.a
test_programs = $(patsubst %.c,$(BUILD)/%,$(test_sources))
after_setup = $(filter setup,$(MAKECMDGOALS))

.PHONY: all setup demo check lint format clean
.SUFFIXES:
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/slotcalc $(BUILD)/esub.slotcalc

include packaging/install.mk packaging/dist.mk

setup:
	packaging/install-deps

demo: all
	@echo '$$ slotcalc --cluster examples/campus -n 4 -R "2*{affinity[core(4)]} + 2*{affinity[core(7)]}"'
	@$(BUILD)/slotcalc --cluster examples/campus -n 4 -R "2*{affinity[core(4)]} + 2*{affinity[core(7)]}" </dev/null; \
		test $$? -eq 1

check: all $(test_programs)
	@failed=0; for test in $(test_programs); do \
		G_SLICE=always-malloc PATH="$(abspath $(BUILD)):$$PATH" $$test </dev/null || failed=1; \
	done; exit $$failed

lint: $(patsubst %.c,$(BUILD)/%.linted,$(sources))
	clang-format --dry-run --Werror $(sources) $(headers)
	shellcheck $(scripts)
	black --quiet --check --diff --line-length 100 $(python_sources)
	flake8 --max-line-length 100 $(python_sources)
	mypy --strict --no-error-summary --cache-dir $(BUILD)/mypy $(python_sources)
	mandoc -T lint -W warning man/*
	tests/layers src

format:
	clang-format -i $(sources) $(headers)
	black --quiet --line-length 100 $(python_sources)

clean:
	$(say) RM $(BUILD)
	rm -rf $(BUILD)

# Loading GLib and Jansson takes as long as a whole check, so the program has them linked in if the
# system has them as static libraries. A tiny program is linked first to find that out.
probe_static = $(shell echo 'int main(void) { return 0; }' | $(link) -x c - -o $(BUILD)/static-probe \
	-u g_regex_new -u json_loads $(portable_libs) >$(BUILD)/static-probe.log 2>&1 && echo static)
link_kind = $(if $(SANITIZE),shared,$(or $(probe_static),shared_only))
static_note = GLib and Jansson are linked statically
shared_note = GLib and Jansson are shared libraries
shared_only_note = $(shared_note); $(BUILD)/static-probe.log says why

# $(call link_program,KIND)
define link_program
@mkdir -p $(@D)
$(say) LINK '$@ ($($(1)_note))'
$(link) -o $@ $^ $(if $(filter static,$(1)),$(portable_libs),$(package_libs))
endef

$(BUILD)/slotcalc: $(call objects,$(program_sources)) $(internal_library)
	$(call link_program,$(link_kind))

# Packages hold this program, so that it gets the system's updates of GLib and Jansson.
$(BUILD)/shared/slotcalc: $(call objects,$(program_sources)) $(internal_library)
	$(call link_program,shared)

$(BUILD)/esub.slotcalc: | $(BUILD)/slotcalc
	ln -sf slotcalc $@

$(internal_library): $(call objects,$(library_sources) $(hook_sources)) $(generated_objects)
	$(say) AR $@
	rm -f $@
	$(AR) rcs $@ $^

$(test_programs): %: %.o $(call objects,$(support_sources)) $(internal_library)
	$(say) LINK $@
	$(link) -o $@ $^ $(package_libs) $(shell $(PKG_CONFIG) --libs cmocka)

$(BUILD)/tests/test_cases: | $(patsubst %,$(BUILD)/tests/mocks/%.so,syslog groups slow_fix)
$(BUILD)/tests/test_examples: | $(BUILD)/tests/mocks/syslog.so

$(BUILD)/tests/mocks/%.so: tests/mocks/%.c
	@mkdir -p $(@D)
	$(say) CC $<
	$(CC) $(cppflags) $(warnings) -shared -fPIC -o $@ $<

$(BUILD)/%.o: %.c | $(parser_header)
	@mkdir -p $(@D)
	$(say) CC $<
	$(compile) $(warnings) -c -o $@ $<

$(BUILD)/%.linted: %.c $(BUILD)/%.o .clang-tidy
	$(say) LINT $<
	$(CC) $(cppflags) $(warnings) -Werror -fno-strict-aliasing -O2 -S -o /dev/null $<
	clang-tidy --quiet $< -- $(cppflags) $(warnings) 2>&1 | sed '/warnings* generated/d' | (! grep .)
	@touch $@

$(generated_objects): %.o: %.c | $(parser_header)
	$(say) CC $<
	$(compile) -c -o $@ $<

$(BUILD)/grammar/%.tab.c $(BUILD)/grammar/%.tab.h: grammar/%.y | $(after_setup)
	@mkdir -p $(@D)
	$(say) BISON $<
	$(BISON) -Wall -Werror --defines=$(@D)/$*.tab.h -o $(@D)/$*.tab.c $<

$(BUILD)/grammar/%.lex.c: grammar/%.l | $(after_setup)
	@mkdir -p $(@D)
	$(say) FLEX $<
	$(FLEX) -o $@ $<

include tests/bench/bench.mk
include tests/checks.mk
include tests/released.mk

-include $(patsubst %.o,%.d,$(call objects,$(sources)) $(generated_objects))
