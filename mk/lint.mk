# Format and style. .ci/run installs the tools.
.PHONY: lint lint-format lint-tidy lint-scripts format

C_FILES = $(shell find src tests examples -name '*.[ch]' -o -name '*.cu')
PYTHON_FOLDERS := python scripts tests packaging

lint: lint-format lint-scripts lint-tidy

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)
	ruff format --check --quiet $(PYTHON_FOLDERS)

lint-scripts:
	ruff check --quiet $(PYTHON_FOLDERS)
	mypy python scripts packaging/wheel_hook.py
	shellcheck .ci/run packaging/minimd-kernels.in $(shell find mk scripts tests -name '*.sh')

format:
	@clang-format -i $(C_FILES)
	ruff format --quiet $(PYTHON_FOLDERS)

# clang-tidy reads each kernel file as one SIMD target and as the GPU's stand-in.
TIDY_TARGETS := $(or $(firstword $(TARGETS_$(MACHINE))),scalar) simt
TIDY_SOURCES := $(call sources,src tests examples)
TIDY_KERNELS := $(call with_kernels,$(TIDY_SOURCES)) $(filter %.pair.c,$(TIDY_SOURCES))
TIDY_GOALS := $(addprefix tidy/host/,$(call plain,$(TIDY_SOURCES))) \
    $(foreach t,$(TIDY_TARGETS),$(addprefix tidy/$(t)/,$(TIDY_KERNELS)))
MPI_INCLUDES = $(if $(call on,MPI),$(patsubst -I%,-isystem %,$(filter -I%,$(shell $(MPICC) -show))))
TIDY = $(call SAY,TIDY) clang-tidy --quiet $< -- $(DEFINES) -Itests -idirafter src/api $(MPI_INCLUDES) -std=c11 \
    -fopenmp -fno-caret-diagnostics $(WARNINGS)

lint-tidy: $(TIDY_GOALS)
tidy/host/%: %
	$(TIDY)
$(foreach t,$(TIDY_TARGETS),$(eval tidy/$(t)/%: % ; \
    $$(TIDY) $(call target_flags,$(t)) $(call pair_flags,double)))
