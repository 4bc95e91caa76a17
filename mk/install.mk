# Installing, and the source tarball.
.PHONY: install uninstall dist
PREFIX ?= /usr/local
# Quoted for the shell, which would otherwise be the one to expand a leading ~.
INSTALL_ROOT = "$(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))"

# Job scripts that were written for miniMD call it by these names. The second is that of Spack.
ALIASES := miniMD miniMD_mpi

install: $(BUILD)/minimd
	install -d $(addprefix $(INSTALL_ROOT)/,bin share/minimd share/man/man1 share/doc/minimd)
	install -m 755 $< $(INSTALL_ROOT)/bin/minimd
	for name in $(ALIASES); do ln -sf minimd $(INSTALL_ROOT)/bin/$$name || exit; done
	cp -R inputs $(INSTALL_ROOT)/share/minimd/
	install -m 644 docs/minimd.1 $(INSTALL_ROOT)/share/man/man1/
	install -m 644 LICENSE CITATION.cff $(INSTALL_ROOT)/share/doc/minimd/

uninstall:
	rm -f $(addprefix $(INSTALL_ROOT)/,bin/minimd $(ALIASES:%=bin/%) share/man/man1/minimd.1)
	rm -rf $(addprefix $(INSTALL_ROOT)/,share/minimd share/doc/minimd)

# The last commit, not the working tree.
dist:
	git archive --prefix=minimd-$(VERSION)/ -o minimd-$(VERSION).tar.gz HEAD
