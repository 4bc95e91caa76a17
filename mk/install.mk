# Installing, and the source tarball.
.PHONY: install uninstall wheel-library dist
PREFIX ?= /usr/local
# Quoted for the shell, which would otherwise be the one to expand a leading ~.
INSTALL_ROOT = "$(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))"

# Job scripts that were written for miniMD call it by these names. The second is that of Spack.
ALIASES := miniMD miniMD_mpi

# --- What tells another program how to use the layer: the files of packaging/, with each @NAME@
# replaced by the variable of that name. None of them holds the prefix, so an installation can move.
for_users = $(filter-out -Isrc -I$(BUILD)/% -DCOMM_% -DMD_FEW_STYLES -Wall -Wextra -Wshadow -Wdouble-promotion \
    -Werror all-warnings,$(1))
WITHOUT_MPI = $(or $(if $(call on,MPI),$(firstword $(shell $(COMPILER) -show 2>/dev/null))),$(COMPILER))
ALONE_host = $(WITHOUT_MPI) $(DEFINES) $(HOST_FLAGS)
ALONE_gpu = $(if $(filter hip,$(GPU)),HIP_PLATFORM=amd) $(COMPILE_gpu)
compile_target = compile $(1) $(call for_users,$(ALONE_$(call side,$(1)))) $(call target_flags,$(1)) "$$@"
PORT_CFLAGS := -fopenmp -D_GNU_SOURCE $(EXTRA_CPPFLAGS) $(call intel_flags,$(COMPILER_VERSION))
PORT_LIBS := $(if $(GPU_LINKER),$(LINK_FLAGS),$(filter -fopenmp -pthread -fsanitize=%,$(LINK_FLAGS))) \
    $(LIBRARIES)
# What the static library needs besides.
MPI_LIBS = $(if $(call on,MPI),$(filter -L% -l% -Wl%,$(shell $(COMPILER) -show)))
STATIC_LIBS = $(PORT_LIBS) $(ZLIB_LIBRARY) $(MPI_LIBS)
PORT_LINKER := $(or $(GPU_LINKER),$$(CC))
COMPILE_EACH_TARGET = $(foreach t,$(ALL_TARGETS),$(NEWLINE)$(call compile_target,$(t)))
TEMPLATE_NAMES := VERSION AR PORT_CFLAGS PORT_LIBS PORT_LINKER GPU_LINKER SONAME STATIC_LIBS \
    COMPILE_EACH_TARGET
fill = $(if $(1),$(call fill,$(wordlist 2,99,$(1)),$(subst @$(word 1,$(1))@,$($(word 1,$(1))),$(2))),$(2))
filled = $(foreach name,$(1),\
    $(call remember,$(BUILD)/packaging/$(name),$(call fill,$(TEMPLATE_NAMES),$(file <packaging/$(name).in))))

# $(call put,FOLDER,FILES) installs files that are not programs.
put = install -D -m 644 -t $(INSTALL_ROOT)/$(1) $(2)
HEADERS = $(patsubst src/%,%,$(shell find src/base src/portability -name '*.h'))
SCRIPTS := $(addprefix scripts/,analyses.py benchmark.py interfaces.py peers.py plot.py timing.py workloads.py) \
    $(wildcard scripts/tables*.py)

install: $(BUILD)/minimd $(PORT_LIBRARY) library
	install -D -m 755 -t $(INSTALL_ROOT)/bin $< $(call filled,minimd-kernels)
	for name in $(ALIASES); do ln -sf minimd $(INSTALL_ROOT)/bin/$$name || exit; done
	$(call put,lib,$(PORT_LIBRARY) $(STATIC_LIBRARY))
	install -m 755 $(SHARED_LIBRARY) $(INSTALL_ROOT)/lib/$(SONAME)
	ln -sf $(SONAME) $(INSTALL_ROOT)/lib/libminimd.so
	$(call put,include,src/api/minimd.h)
	$(call put,lib/minimd,$(call filled,port.mk))
	$(call put,lib/pkgconfig,$(call filled,minimd.pc minimd-port.pc))
	$(call put,lib/cmake/minimd,$(call filled,minimdConfig.cmake minimdConfigVersion.cmake))
	$(call put,include/minimd/portability,$(PORT_CONFIG_HEADER))
	@for name in $(HEADERS); do $(call put,include/minimd/"$${name%/*}",src/$$name) || exit; done
	$(call put,share/man/man1,docs/minimd.1)
	$(call put,share/doc/minimd,LICENSE CITATION.cff README.md CHANGELOG.md)
	cp -R docs results $(INSTALL_ROOT)/share/doc/minimd/
	install -D -m 755 -t $(INSTALL_ROOT)/share/minimd/scripts $(SCRIPTS)
	cp -R inputs examples $(INSTALL_ROOT)/share/minimd/
	ln -sf ../../bin/minimd $(INSTALL_ROOT)/share/minimd/minimd

uninstall:
	rm -f $(addprefix $(INSTALL_ROOT)/,bin/minimd bin/minimd-kernels $(ALIASES:%=bin/%) \
	    include/minimd.h lib/libminimd.a lib/libminimd.so lib/$(SONAME) lib/pkgconfig/minimd.pc \
	    lib/libminimd-port.a lib/pkgconfig/minimd-port.pc share/man/man1/minimd.1)
	rm -rf $(addprefix $(INSTALL_ROOT)/,include/minimd lib/minimd lib/cmake/minimd share/minimd \
	    share/doc/minimd)

# For the Python package's build, which gives the folder.
wheel-library: $(SHARED_LIBRARY)
	install -s -m 755 $< "$(WHEEL_FOLDER)"

# The last commit, not the working tree.
dist:
	git archive --prefix=minimd-$(VERSION)/ -o minimd-$(VERSION).tar.gz HEAD
