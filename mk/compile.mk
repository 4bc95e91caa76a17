# How sources become programs. A file is compiled:
#
#   *.c         once, as host code; and if it has a line `#ifdef PORT_TARGET`, once more for each target
#   *.kernel.c  once for each target
#   *.pair.c    once as host code, and once for each target and each arithmetic
#   *.gpu.c     once, by the GPU's compiler, in a GPU build
#   *.cu        once, by nvcc, in a CUDA build
# The first three are those of the tuned kernels, and the last is that of the portable ones.
ARITHMETICS := double mixed exact plain

OTHER_RUNTIME := src/portability/$(if $(filter sycl,$(GPU)),cuda,sycl)/%
LEFT_OUT := $(OTHER_RUNTIME) \
    $(if $(call on,FEW_STYLES),$(filter-out %/lj.pair.c,$(wildcard src/md/pair/*.pair.c)))
sources = $(filter-out $(LEFT_OUT),$(sort $(shell find $(1) -name '*.c' -o -name '*.cu' 2>/dev/null)))
plain = $(filter-out %.kernel.c %.gpu.c %.cu,$(1))
with_kernels = $(filter %.kernel.c,$(1)) \
    $(shell grep -lx '.ifdef PORT_TARGET' /dev/null $(filter-out %.pair.c,$(call plain,$(1))))
for_targets = $(foreach t,$(ALL_TARGETS),$(patsubst %.c,%$(2).$(t).o,$(1)))
objects = $(addprefix $(BUILD)/,$(patsubst %.c,%.o,$(call plain,$(1))) \
    $(call for_targets,$(call with_kernels,$(1))) \
    $(foreach a,$(ARITHMETICS),$(call for_targets,$(filter %.pair.c,$(1)),.$(a))) \
    $(if $(GPU),$(patsubst %.c,%.$(GPU).o,$(filter %.gpu.c,$(1)))) \
    $(if $(filter cuda,$(GPU)),$(patsubst %.cu,%.cu.o,$(filter %.cu,$(1)))))

# Keeps the text $(2) in the file $(1), whose date so tells when the text last changed.
differs = $(subst $(strip $(1)),,$(strip $(2)))$(subst $(strip $(2)),,$(strip $(1)))
remember = $(if $(call differs,$(file <$(1)),$(2)),$(shell mkdir -p $(dir $(1)))$(file >$(1),$(2)))$(1)

SAY = @$(if $(call on,V),,echo '  $(1) $(@:$(BUILD)/%=%)';)$(if $(call on,V),set -x;)
COMPILE_host = $(COMPILER) $(DEFINES) $(HOST_FLAGS)
COMPILE_gpu = $(GPU_COMPILER) $(DEFINES) $(GPU_FLAGS)
LINK = $(LINKER) $(LINK_FLAGS) $(call without_fast_math,$(LDFLAGS))
STAMP_host := $(call remember,$(BUILD)/host.flags,$(COMPILE_host) $(COMPILER_VERSION) \
    $(foreach t,$(TARGETS),$(FLAGS_$(t))))
STAMP_gpu := $(call remember,$(BUILD)/gpu.flags,$(COMPILE_gpu))
STAMP_link := $(call remember,$(BUILD)/link.flags,$(LINK) $(ZLIB_LIBRARY) $(LIBRARIES) $(LDLIBS))

# In a tarball, git has written the commit into this file.
COMMIT := $(or $(shell test -e .git && git describe --always --dirty --exclude='*' 2>/dev/null), \
    $(filter-out $$Format%,$(file <mk/commit)),unknown)
c_string = "$(subst ",\",$(subst \,\\,$(strip $(1))))"
define BUILD_INFO
#define MINIMD_VERSION "$(VERSION)"
#define MINIMD_COMMIT "$(COMMIT)"
#define MINIMD_COMPILER $(call c_string,$(COMPILER_VERSION))
#define MINIMD_FLAGS $(call c_string,$(filter-out -W%,$(HOST_FLAGS)) $(EXTRA_CPPFLAGS))
#define MINIMD_GPU_FLAGS $(call c_string,$(GPU_FLAGS))
#define MINIMD_GPU_ARCH "$(GPU_ARCH)"
#define MINIMD_TARGETS "$(ALL_TARGETS)"
#define MINIMD_HAS_ZLIB $(ZLIB)
endef
BUILD_INFO_HEADER := $(call remember,$(BUILD)/include/build_info.h,$(BUILD_INFO))

# What a program must know of the layer that it links. A header tells it, so that no flag can be missed.
define NEWLINE


endef
PORT_SWITCHES := $(addprefix HAVE_,$(call upper,$(ALL_TARGETS))) $(if $(call on,DEBUG),DEBUG)
define PORT_CONFIG
/* How this copy of the portability layer was built. Make writes this file. */
$(foreach name,$(PORT_SWITCHES),$(NEWLINE)#define PORT_$(name) 1)
$(if $(GPU),#define PORT_GPU_ARCH "$(GPU_ARCH)")

/* X(name, PortTarget, with) for each target that it holds. */
#define PORT_EACH_TARGET(X, with) $(foreach t,$(ALL_TARGETS),X($(t), PORT_$(call upper,$(t)), with))
endef
PORT_CONFIG_HEADER := $(call remember,$(BUILD)/include/portability/config.h,$(PORT_CONFIG))

# $(1): the object's suffix, $(2): the source's, $(3): host or gpu, $(4): further flags.
define compile_rule
$(BUILD)/%$(1): %$(2) $(STAMP_$(3))
	@mkdir -p $$(@D)
	$$(call SAY,CC) $$(COMPILE_$(3)) $(4) $$(LOCAL_FLAGS) -MMD -MP -MF $$(@:.o=.d) -c $$< -o $$@
endef
side = $(if $(filter $(GPU),$(1)),gpu,host)
target_flags = $(FLAGS_$(1)) -DPORT_TARGET=$(1) -DPORT_TARGET_$(call upper,$(1))
pair_flags = -DMD_PAIR_ARITHMETIC=$(1) -DMD_PAIR_$(call upper,$(1))

$(eval $(call compile_rule,.o,.c,host))
$(eval $(call compile_rule,.cu.o,.cu,gpu,$(call target_flags,cuda)))
$(foreach t,$(ALL_TARGETS), \
    $(eval $(call compile_rule,.$(t).o,.c,$(call side,$(t)),$(call target_flags,$(t)))) \
    $(foreach a,$(ARITHMETICS),$(eval $(call compile_rule,.$(a).$(t).o,.c,$(call side,$(t)), \
        $(call target_flags,$(t)) $(call pair_flags,$(a))))))

# An archive $(1) of the sources $(2). It is made anew when one of them comes or goes.
define archive_rule
$(1): $(call objects,$(2)) $(call remember,$(1:.a=.sources),$(1) $(2))
	@rm -f $$@
	$$(call SAY,AR) $(AR) qcs $$@ $$(filter %.o,$$^)
-include $(patsubst %.o,%.d,$(call objects,$(2)))
endef

# Programs $(1), each linked from the object of its own name, the archives $(2) and the library.
define program_rule
$(1): %: %.o $(2) $(LIBRARY) $(STAMP_link)
	$$(link)
-include $(1:=.d)
endef
link = $(call SAY,LD) $(LINK) $(filter %.o %.a,$^) $(LOCAL_LIBRARIES) $(ZLIB_LIBRARY) \
    $(LIBRARIES) $(LDLIBS) -o $@

$(BUILD)/src/comm/channel_nccl.o: LOCAL_FLAGS := $(NCCL_FLAGS)

# The portability layer is an archive of its own, which other programs and shared libraries can link.
PORT_LIBRARY := $(BUILD)/libminimd-port.a
PORT_SOURCES := $(call sources,src/base src/portability)
$(eval $(call archive_rule,$(PORT_LIBRARY),$(PORT_SOURCES)))

# The program's own files, and all that lies between them and that layer.
CORE := $(BUILD)/libminimd.a $(PORT_LIBRARY)
LIBRARY := $(BUILD)/libminimd-app.a $(CORE)
MAIN := $(BUILD)/src/app/main.o
$(eval $(call archive_rule,$(BUILD)/libminimd-app.a,$(filter-out %/main.c,$(call sources,src/app))))
$(eval $(call archive_rule,$(BUILD)/libminimd.a, \
    $(filter-out src/app/% $(PORT_SOURCES),$(call sources,src))))
$(BUILD)/minimd: $(MAIN) $(LIBRARY) $(STAMP_link)
	$(link)
-include $(MAIN:.o=.d)

# The library of minimd.h, which shows no other symbols than those. A SYCL compiler finishes the
# device's code when it links, and so can make only the shared one.
SHARED_LIBRARY := $(BUILD)/lib/libminimd.so
STATIC_LIBRARY := $(if $(GPU_LINKER),,$(BUILD)/lib/libminimd.a)
SONAME := libminimd.so.$(firstword $(subst ., ,$(VERSION)))
ENTRIES := $(BUILD)/src/api/minimd.o
EXPORTS := $(call remember,$(BUILD)/exports.map,{ global: minimd_*; local: *; };)
OBJCOPY ?= $(shell $(COMPILER) -print-prog-name=objcopy)
$(SHARED_LIBRARY): LOCAL_LIBRARIES := -shared -Wl,-soname,$(SONAME),--version-script,$(EXPORTS)
$(SHARED_LIBRARY): $(ENTRIES) $(CORE) $(STAMP_link)
	@mkdir -p $(@D)
	$(link)
	@ln -sf $(@F) $(@D)/$(SONAME)
$(BUILD)/lib/libminimd.a: $(ENTRIES) $(CORE)
	@mkdir -p $(@D) && rm -f $@
	$(call SAY,LD) $$($(COMPILER) -print-prog-name=ld) -r --force-group-allocation $^ -o $(@:.a=.o)
	@$(OBJCOPY) --wildcard --weaken-symbol='_Z*' $(@:.a=.o) # or C++'s unique symbols would stay
	@$(OBJCOPY) --wildcard --keep-global-symbol='minimd_*' $(@:.a=.o)
	@$(AR) qcs $@ $(@:.a=.o) && rm $(@:.a=.o)

EXAMPLE_MAINS := $(call plain,$(wildcard examples/*.c))
EXAMPLES := $(EXAMPLE_MAINS:%.c=$(BUILD)/%)
EXAMPLE_KERNELS := $(filter-out $(EXAMPLE_MAINS),$(call sources,examples))
$(eval $(call archive_rule,$(BUILD)/libexamples.a,$(EXAMPLE_KERNELS)))
$(eval $(call program_rule,$(EXAMPLES),$(BUILD)/libexamples.a))
-include examples/libraries.mk
