# What to build with: the variables that a user may set, and the probes behind their defaults.
on = $(filter 1,$($(1)))
found = $(if $(shell command -v $(firstword $(1))),1,0)
upper = $(shell echo $(1) | tr a-z A-Z)
comma := ,
commas = $(subst $() ,$(comma),$(strip $(1)))

PYTHON ?= python3
# Every core compiles; a -j on the command line takes precedence.
JOBS ?= $(shell nproc 2>/dev/null || echo 2)
ifeq ($(filter -j% j%,$(shell echo "$$MAKEFLAGS"))$(filter clean,$(MAKECMDGOALS)),)
MAKEFLAGS += -j$(JOBS)
endif

# --- The host compiler and MPI. CC names either an MPI wrapper or the compiler behind it.
MPICC ?= $(if $(filter mpi%,$(notdir $(CC))),$(CC),mpicc)
MPIRUN ?= $(subst mpicc,mpirun,$(MPICC))
MPI ?= $(call found,$(MPICC))
MPI := $(MPI)
wrapping = OMPI_CC="$(1)" MPICH_CC="$(1)" I_MPI_CC="$(1)" $(MPICC)
COMPILER := $(if $(call on,MPI),$(MPICC),$(CC))
ifeq ($(filter default,$(origin CC))$(filter $(COMPILER),$(CC)),)
COMPILER := $(if $(call on,MPI),$(call wrapping,$(CC)),$(CC))
endif
COMPILER_VERSION := $(shell $(COMPILER) --version 2>/dev/null | head -n 1)
MACHINE := $(firstword $(subst -, ,$(shell $(COMPILER) -dumpmachine 2>/dev/null)))
LAUNCH := $(if $(call on,MPI),OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 $(MPIRUN))

TARGETS_x86_64 := avx2 avx512
TARGETS_aarch64 := neon
TARGETS ?= scalar $(TARGETS_$(MACHINE)) simt
FLAGS_avx2 := -mavx2 -mfma -mbmi -mbmi2 -mpopcnt -mprfchw
FLAGS_avx512 := $(FLAGS_avx2) -mavx512f -mavx512dq -mavx512vl -mavx512bw
# It serves only to test, and would take as long to optimise as all the other targets together.
FLAGS_simt := -O1

# Line numbers are enough for a profile or a backtrace, and much quicker to compile than variables.
CFLAGS ?= $(if $(call on,DEBUG),-O1 -g,$(if $(SANITIZE),-O1,-O3) -g1)
WARNINGS := -Wall -Wextra -Wshadow -Wdouble-promotion $(if $(call on,WERROR),-Werror)
# Below -O2, Clang would warn of each PORT_VECTOR_ loop that it leaves as it is.
WARNINGS += $(if $(findstring clang,$(COMPILER_VERSION))$(findstring Intel,$(COMPILER_VERSION)),-Wno-pass-failed)
# Fast math breaks the exact sums and the checks for values that are not finite, and results must
# not depend on where a compiler chooses to fuse a multiply and an add. So these flags come last.
# Intel's compilers start in a fast mode of their own, which also flushes denormals to zero.
IEEE_FLAGS := -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math
intel_flags = $(if $(findstring Intel,$(1)),-Wno-recommended-option -fp-model=precise)
# Some flags outlast -fno-fast-math: on the link line they add code that flushes denormals for the
# whole process. So they are replaced wherever the user gives them.
FAST_FLAGS := -ffast-math -funsafe-math-optimizations %fp-model=fast -ffp-contract=fast -mdaz-ftz
FAST_GPU_FLAGS := %use_fast_math %ftz=true %prec-div=false %prec-sqrt=false %fmad=true \
    %flush-denormals-to-zero
without_fast_math = $(foreach flag,$(filter-out $(FAST_GPU_FLAGS),$(patsubst -Ofast,-O3,$(1))), \
    $(if $(filter $(FAST_FLAGS),$(flag)),-fno-fast-math,$(flag)))
# The same objects go into the program and into the shared library.
HOST_FLAGS := $(strip -std=c11 -fopenmp -pthread -fPIC -fno-semantic-interposition $(WARNINGS) \
    $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all) \
    $(call without_fast_math,$(CFLAGS)) $(call intel_flags,$(COMPILER_VERSION)) $(IEEE_FLAGS))
LINK_FLAGS := $(HOST_FLAGS)
LIBRARIES := -lm -ldl

# --- zlib, for gzip files. The probe links, since a cross compiler may see the host's header.
ZLIB ?= $(shell echo 'int main(void) { return !zlibVersion(); }' | $(COMPILER) $(CPPFLAGS) \
    -include zlib.h -x c - $(LDFLAGS) -lz -o /dev/null 2>/dev/null && echo 1)
ZLIB := $(if $(call on,ZLIB),1,0)
ZLIB_LIBRARY := $(if $(call on,ZLIB),-lz)

include mk/gpu.mk

ALL_TARGETS := $(strip $(filter-out cuda hip sycl,$(TARGETS)) $(GPU))

# --- The build folder.
CONFIGURATION := $(notdir $(lastword $(CC))) $(if $(call on,MPI),$(notdir $(MPICC))) $(GPU) \
    $(if $(call on,DEBUG),debug) $(SANITIZE)
BUILD ?= build/$(subst $(comma),-,$(call commas,$(CONFIGURATION)))
BUILD := $(BUILD)

DEFINES := $(strip -Isrc -I$(BUILD)/include -D_GNU_SOURCE $(if $(call on,MPI),-DCOMM_HAVE_MPI) \
    $(if $(HAS_NCCL),-DCOMM_HAVE_NCCL) $(if $(call on,FEW_STYLES),-DMD_FEW_STYLES) \
    $(CPPFLAGS) $(EXTRA_CPPFLAGS))
