# The conjugate-gradient example is timed beside cuSPARSE, where that is installed.
ifneq ($(and $(filter cuda,$(GPU)),$(wildcard $(CUDA_HOME)/lib64/libcusparse.so)),)
$(BUILD)/examples/cg.o $(BUILD)/examples/cg_cusparse.cu.o: LOCAL_FLAGS := -DCG_HAVE_CUSPARSE
$(BUILD)/examples/cg: LOCAL_LIBRARIES := -Wl,-rpath,$(CUDA_HOME)/lib64 -lcusparse
endif

# The melt includes the library's header as an installed one.
$(BUILD)/examples/melt.o: LOCAL_FLAGS := -idirafter src/api
