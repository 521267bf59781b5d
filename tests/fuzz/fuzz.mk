# make fuzz, make fuzz-NAME for one target, and make check-fuzzers. See docs/testing.md.

FUZZ_CC ?= clang
FUZZ_SECONDS ?= 600
FUZZ_FLAGS ?=

# NAME:LONGEST for each target
fuzz_table := $(shell sed -n 's/^TARGET."\([^"]*\)", *\([0-9]*\),.*/\1:\2/p' tests/fuzz/targets.def)
fuzzers = $(foreach row,$(fuzz_table),$(firstword $(subst :, ,$(row))))
fuzz_dir = $(BUILD)/fuzz
fuzz_sources = $(wildcard tests/fuzz/*.c)
fuzzed_commands = $(wildcard src/cli/option*.c src/cli/why*.c) src/cli/many.c src/cli/replay.c
confined_calls = open stat lstat opendir g_file_test getpwnam_r getgrnam_r realpath
unconfined_calls = (__)?(open|stat|lstat)(64|_2)|f?openat|fstatat|fopen|g_dir_open|g_file_get_contents|g_mapped_file_new

# Without G_SLICE, GLib before 2.76 hides its small blocks from ASan. An older clang's ASan can fail
# to start where the kernel spreads addresses widely, unless setarch may turn that off. The entropic
# schedule would take half of the time, with this much code.
run_fuzzer = mkdir -p $(fuzz_dir)/findings && ln -sf fuzzer $(fuzz_dir)/$* && \
	G_SLICE=always-malloc TZ=UTC $$(setarch -R true 2>/dev/null && echo setarch -R) $(fuzz_dir)/$* \
	-entropic=0 -timeout=25 -rss_limit_mb=2048 -malloc_limit_mb=1024 -artifact_prefix=$(fuzz_dir)/findings/$*-
keep_fuzz_log = </dev/null >$(fuzz_dir)/$@.log 2>&1 || { tail -n 80 $(fuzz_dir)/$@.log; exit 1; }

.PHONY: fuzz check-fuzzers fuzz-build $(fuzzers:%=fuzz-%) $(fuzzers:%=check-fuzzer-%)

fuzz: $(fuzzers:%=fuzz-%)
check-fuzzers: $(fuzzers:%=check-fuzzer-%)

$(fuzzers:%=fuzz-%): fuzz-%: fuzz-build $(fuzz_dir)/seeds
	@mkdir -p $(fuzz_dir)/corpus/$*
	@$(run_fuzzer) -max_total_time=$(FUZZ_SECONDS) -max_len=$(patsubst $*:%,%,$(filter $*:%,$(fuzz_table))) \
		-print_final_stats=1 -dict=$(fuzz_dir)/seeds/$*.dict $(FUZZ_FLAGS) \
		$(fuzz_dir)/corpus/$* $(fuzz_dir)/seeds/$* $(keep_fuzz_log)
	@sed -n 's/^#.*DONE/$*: &/p' $(fuzz_dir)/$@.log

$(fuzzers:%=check-fuzzer-%): check-fuzzer-%: fuzz-build $(fuzz_dir)/seeds
	@[ -n "$$(ls $(fuzz_dir)/seeds/$*)" ] || { echo 'the fuzz target $* has no seeds'; exit 1; }
	@$(run_fuzzer) -runs=0 -dict=$(fuzz_dir)/seeds/$*.dict $(fuzz_dir)/seeds/$* $(keep_fuzz_log)
	@sed -n 's/^INFO: seed corpus: files: \([0-9]*\).*/$*: \1 seeds ran/p' $(fuzz_dir)/$@.log

# Tracing comparisons takes a third of the time, and the dictionaries have the keywords.
fuzz-build:
	$(MAKE) BUILD=$(fuzz_dir) CC=$(FUZZ_CC) SANITIZE=fuzzer-no-link,address,undefined \
		CFLAGS='-O1 -g1 -U_FORTIFY_SOURCE -fno-sanitize-coverage=trace-cmp' $(fuzz_dir)/fuzzer

$(fuzz_dir)/seeds: $(addprefix tests/fuzz/,make-seeds cut_seeds.py targets.def) $(wildcard tests/cases/*.cases)
	rm -rf $@ $@.new
	tests/fuzz/make-seeds $@.new
	mv $@.new $@

$(BUILD)/fuzzer: $(call objects,$(fuzz_sources) $(fuzzed_commands)) $(internal_library)
	@! nm -u $^ | grep -E ' ($(unconfined_calls))$$' || { echo 'wrap that in tests/fuzz/sandbox.c'; exit 1; }
	$(say) LINK $@
	$(link) -fsanitize=fuzzer $(confined_calls:%=-Wl,--wrap=%) -o $@ $^ $(package_libs)
