# make bench    measure speed and memory against their targets; under three minutes

bench_sources = $(wildcard tests/bench/*.c)
bench_objects = $(call objects,$(filter-out tests/bench/empty.c,$(bench_sources)))

.PHONY: bench
bench: all $(BUILD)/tests/bench/bench $(BUILD)/tests/bench/empty
	$(BUILD)/tests/bench/bench $(BUILD)

$(BUILD)/tests/bench/bench: $(bench_objects) $(internal_library)
	$(say) LINK $@
	$(link) -o $@ $^ $(package_libs)

$(BUILD)/tests/bench/empty: $(BUILD)/tests/bench/empty.o
	$(say) LINK $@
	$(link) -o $@ $^
