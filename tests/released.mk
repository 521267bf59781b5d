# The example of release 0.1.0, built with that release's header and linked with each of the
# libraries. tests/cases/released.cases runs both programs.

released = tests/data/released

$(BUILD)/tests/test_cases: | $(BUILD)/$(released)/static $(BUILD)/$(released)/shared

$(BUILD)/$(released)/static: $(released)/check-job.c $(BUILD)/libslotcalc.a
	@mkdir -p $(@D)
	$(say) LINK $@
	$(link) -I$(released) -o $@ $^ $(package_libs)

$(BUILD)/$(released)/shared: $(released)/check-job.c $(BUILD)/libslotcalc.so
	@mkdir -p $(@D)
	$(say) LINK $@
	$(link) -I$(released) -o $@ $< -L$(BUILD) -lslotcalc -Wl,-rpath,$(abspath $(BUILD))
