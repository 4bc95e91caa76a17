# Builds ./minimd. `make help` lists the goals; docs/building.md explains the variables.
MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
VERSION := 1.0.0
LINKED_INPUTS := in.lj in.lj.miniMD

ifneq ($(filter setup,$(MAKECMDGOALS)),)
# Make probes for tools while it reads its files, so the other goals wait for a second make.
LATER := $(filter-out setup,$(MAKECMDGOALS))
.PHONY: setup $(LATER)
setup:
	@mk/setup.sh $(LATER)
	$(if $(LATER),@$(MAKE) $(LATER))
$(LATER): setup
	@:
else

.PHONY: all minimd library examples run tables benchmark info help clean
all: minimd

include mk/config.mk mk/compile.mk mk/test.mk mk/lint.mk mk/install.mk

# Each build folder keeps its own binary; ./minimd is the one that was asked for last.
minimd: $(BUILD)/minimd
	@cmp -s $< $@ || { rm -f $@ && cp $< $@; }
	@for input in $(LINKED_INPUTS); do test -e $$input || ln -sf inputs/$$input .; done

library: $(SHARED_LIBRARY) $(STATIC_LIBRARY)

examples: $(EXAMPLES)

run: minimd
	$(LAUNCH) ./minimd -in in.lj $(ARGS)

tables: minimd
	$(PYTHON) scripts/tables.py run $(TABLES_FLAGS)

benchmark: minimd $(SHARED_LIBRARY)
	PYTHONPATH="$(CURDIR)/python" MINIMD_LIBRARY="$(abspath $(SHARED_LIBRARY))" \
	    $(PYTHON) scripts/benchmark.py $(BENCHMARK_FLAGS)

info:
	@echo 'Build folder  $(BUILD)'
	@echo 'Compiler      $(COMPILER): $(COMPILER_VERSION)'
	@echo 'MPI           $(if $(call on,MPI),$(shell command -v $(MPICC)),none: one rank only)'
	@echo 'GPU           $(if $(GPU),$(shell command -v $(GPU_COMPILER)) for $(GPU_ARCH),none)'
	@echo 'NCCL          $(if $(HAS_NCCL),$(NCCL_HOME),none)'
	@echo 'zlib          $(if $(call on,ZLIB),found,none: no gzip files)'
	@echo 'Targets       $(ALL_TARGETS)'
	@echo 'Flags         $(HOST_FLAGS)'

help:
	@echo 'make           build ./minimd'
	@echo 'make setup     install missing tools on Debian or Ubuntu, then make any other goals'
	@echo 'make run       run the standard melt'
	@echo 'make test      run the tests; test-quick and test-gpu run selections'
	@echo 'make fuzz      feed the parsers many damaged files'
	@echo 'make lint      check format and style; make format mends the format'
	@echo 'make library   build the shared and the static library'
	@echo 'make examples  build the programs in examples/'
	@echo 'make tables    time every kernel variant'
	@echo 'make benchmark time minimd beside its peers'
	@echo 'make install   install under PREFIX (now $(PREFIX))'
	@echo 'make dist      pack the sources into a tarball'
	@echo 'make info      show what the build found'
	@echo 'make clean     remove everything that was built'

clean:
	rm -rf build minimd minimd-*.tar.gz
	@for input in $(LINKED_INPUTS); do test ! -L $$input || rm $$input; done
endif
