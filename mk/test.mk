# Tests: make builds them and writes the list that ctest reads. See docs/testing.md.
.PHONY: test-programs test test-quick test-gpu fuzz

UNIT_MAINS := $(call plain,$(wildcard tests/unit/test_*.c))
UNITS := $(UNIT_MAINS:%.c=$(BUILD)/%)
UNIT_SUPPORT := $(filter-out $(UNIT_MAINS),$(call sources,tests/unit))
$(BUILD)/tests/%.o: LOCAL_FLAGS := -Itests
$(eval $(call archive_rule,$(BUILD)/libtests.a,$(UNIT_SUPPORT)))
$(eval $(call program_rule,$(UNITS),$(BUILD)/libtests.a))

# minimd with faults to switch on, which proves that --verify can fail.
FAULTS := $(BUILD)/tests/faults/faults.o
$(BUILD)/minimd-faulty: LOCAL_LIBRARIES := -Wl,--wrap=md_run_setup,--wrap=md_run_advance
$(BUILD)/minimd-faulty: $(MAIN) $(FAULTS) $(LIBRARY) $(STAMP_link)
	$(link)
-include $(FAULTS:.o=.d)

# Read by tests/harness.py, so that a test needs only to be told the build folder.
define TEST_SETTINGS
{"mpirun": "$(if $(call on,MPI),$(MPIRUN))", "targets": "$(ALL_TARGETS)", "emulator": "$(EMULATOR)",
 "zlib": "$(ZLIB)"}
endef
TEST_SETTINGS_FILE := $(call remember,$(BUILD)/settings.json,$(TEST_SETTINGS))

test-programs: $(BUILD)/minimd $(BUILD)/minimd-faulty library $(UNITS) $(EXAMPLES) \
    $(BUILD)/CTestTestfile.cmake

$(BUILD)/CTestTestfile.cmake: tests/list_tests.py $(TEST_SETTINGS_FILE) $(UNIT_MAINS) \
        $(wildcard tests/cli tests/unit tests/cli/test_*.py)
	@MINIMD_BUILD=$(BUILD) $(PYTHON) $< > $@

CTEST = cd $(BUILD) && ctest --no-tests=error --output-on-failure -j $(JOBS) $(CTEST_ARGS)
test: minimd test-programs
	@$(CTEST)
test-quick: test-programs
	@$(CTEST) -L quick
test-gpu: test-programs
	@$(CTEST) -L gpu

MINIMD_FUZZ_CASES ?= 5000
fuzz: $(BUILD)/minimd $(BUILD)/tests/unit/test_all_pairs
	MINIMD_BUILD=$(BUILD) MINIMD_FUZZ_CASES=$(MINIMD_FUZZ_CASES) \
	    $(PYTHON) tests/harness.py $(wildcard tests/cli/test_fuzz_*.py)
	MINIMD_FUZZ_CASES=$(MINIMD_FUZZ_CASES) $(BUILD)/tests/unit/test_all_pairs
