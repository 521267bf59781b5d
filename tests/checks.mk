# The checks that "make check" leaves out. See docs/testing.md.

GCOV ?= gcov

.PHONY: check-threads check-edges check-slurm coverage

$(BUILD)/tests/test_threads: LDFLAGS += -pthread

# ThreadSanitizer cannot see the locks of GLib's slice allocator. Before GCC 14 it also fails to
# start where the kernel spreads addresses widely, unless setarch may turn that off.
check-threads:
	$(MAKE) BUILD=$(BUILD)/tsan SANITIZE=thread CFLAGS='-O0 -g' $(BUILD)/tsan/tests/test_threads
	G_SLICE=always-malloc TSAN_OPTIONS=halt_on_error=1 \
		$$(setarch -R true 2>/dev/null && echo setarch -R) $(BUILD)/tsan/tests/test_threads

check-edges: all
	tests/edges $(BUILD)/slotcalc

check-slurm: all
	python3 -B tests/slurm/compare.py $(BUILD)/slotcalc $(SLURM_FLAGS)

coverage:
	rm -f $(BUILD)/coverage/*/*.gcda $(BUILD)/coverage/*/*/*.gcda
	$(MAKE) BUILD=$(BUILD)/coverage CFLAGS='-O0 -g --coverage' check
	@GCOV='$(GCOV)' tests/coverage $(BUILD)/coverage

ifneq ($(filter --coverage,$(CFLAGS)),)
$(BUILD)/slotcalc: $(BUILD)/tests/mocks/save_counts.o
$(BUILD)/slotcalc: LDFLAGS += -Wl,--wrap=sc_write_all
endif

include tests/fuzz/fuzz.mk
