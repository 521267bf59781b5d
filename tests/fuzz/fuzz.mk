# make fuzz, or make fuzz-NAME for one fuzzer. See docs/testing.md.

FUZZ_CC ?= clang
FUZZ_SECONDS ?= 600
FUZZ_FLAGS ?=

fuzzers = foreign resreq bsub config output esub
fuzz_dir = $(BUILD)/fuzz
fuzz_sources = $(wildcard tests/fuzz/*.c)
fuzzed_commands = $(wildcard src/cli/option*.c src/cli/why*.c) src/cli/many.c src/cli/replay.c
confined_calls = open stat lstat opendir g_file_test getpwnam_r getgrnam_r realpath
unconfined_calls = (__)?(open|stat|lstat)(64|_2)|f?openat|fstatat|fopen|g_dir_open|g_file_get_contents|g_mapped_file_new

.PHONY: fuzz fuzz-build $(fuzzers:%=fuzz-%)

fuzz: $(fuzzers:%=fuzz-%)

# Without G_SLICE, GLib before 2.76 hides its small blocks from ASan. The entropic schedule would
# take half of the time, with this much code.
$(fuzzers:%=fuzz-%): fuzz-%: fuzz-build $(fuzz_dir)/seeds
	@mkdir -p $(fuzz_dir)/corpus/$* $(fuzz_dir)/findings
	@ln -sf fuzzer $(fuzz_dir)/$*
	@G_SLICE=always-malloc TZ=UTC $(fuzz_dir)/$* -max_total_time=$(FUZZ_SECONDS) -max_len=$(if $(filter config,$*),8192,4096) \
		-entropic=0 -timeout=25 -rss_limit_mb=2048 -malloc_limit_mb=1024 -print_final_stats=1 \
		-dict=$(fuzz_dir)/seeds/$*.dict -artifact_prefix=$(fuzz_dir)/findings/$*- $(FUZZ_FLAGS) \
		$(fuzz_dir)/corpus/$* $(fuzz_dir)/seeds/$* </dev/null >$(fuzz_dir)/$*.log 2>&1 \
		|| { tail -n 80 $(fuzz_dir)/$*.log; exit 1; }
	@sed -n 's/^#.*DONE/$*: &/p' $(fuzz_dir)/$*.log

# Tracing comparisons takes a third of the time, and the dictionaries have the keywords.
fuzz-build:
	$(MAKE) BUILD=$(fuzz_dir) CC=$(FUZZ_CC) SANITIZE=fuzzer-no-link,address,undefined \
		CFLAGS='-O1 -g -U_FORTIFY_SOURCE -fno-sanitize-coverage=trace-cmp' $(fuzz_dir)/fuzzer

$(fuzz_dir)/seeds: tests/fuzz/make-seeds $(wildcard tests/cases/*.cases)
	rm -rf $@ $@.new
	tests/fuzz/make-seeds $@.new
	mv $@.new $@

$(BUILD)/fuzzer: $(call objects,$(fuzz_sources) $(fuzzed_commands)) $(internal_library)
	@! nm -u $^ | grep -E ' ($(unconfined_calls))$$' || { echo 'wrap that in tests/fuzz/sandbox.c'; exit 1; }
	$(say) LINK $@
	$(link) -fsanitize=fuzzer $(confined_calls:%=-Wl,--wrap=%) -o $@ $^ $(package_libs)
