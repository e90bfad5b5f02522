# The shared library, `make install` and `make uninstall` (with PREFIX and DESTDIR), `make dist`, `make deb`.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
SONAME := libcombsim.so.$(firstword $(subst ., ,$(VERSION)))
NETLISTS := $(call files_in,netlists,*.net)
MANUAL := $(call files_in,docs,*)

all: $(BUILD)/$(SONAME)

# The version script also hides CaDiCaL, which is linked in whole.
$(BUILD)/$(SONAME): $(LIBRARY_OBJECTS) tools/dev/install/exports.map
	@echo "link $@"
	@$(LINK) -shared -Wl,-soname,$(SONAME) -Wl,--version-script,tools/dev/install/exports.map $(LIBRARY_OBJECTS) \
		$(LIBRARY_LIBS) -o $@

# Tests install side by side, so none of them may have anything left to build.
test-programs: $(BUILD)/combsim.1

$(BUILD)/combsim.1: $(BUILD)/combsim tools/dev/install/manpage.sh
	@tools/dev/install/manpage.sh $(BUILD)/combsim > $@

# Each is MODE:SOURCE:DESTINATION, with the destination's root as a letter, since PREFIX may hold spaces.
INSTALLED := 755:$(BUILD)/combsim:P/bin/combsim \
	644:sim/combsim.h:P/include/combsim.h \
	644:$(BUILD)/libcombsim.a:L/libcombsim.a \
	644:$(BUILD)/$(SONAME):L/$(SONAME) \
	644:tools/dev/install/combsim.pc.in:L/pkgconfig/combsim.pc \
	644:$(BUILD)/lua/combsim.so:P/lib/lua/5.4/combsim.so \
	644:tools/dev/install/combsim.lua:P/share/lua/5.4/combsim.lua \
	$(foreach file,$(wildcard lua/combsim/*.lua),644:$(file):P/share/lua/5.4/combsim/$(notdir $(file))) \
	644:$(BUILD)/combsim.1:P/share/man/man1/combsim.1 \
	644:tools/dev/install/completion.bash:P/share/bash-completion/completions/combsim \
	$(foreach file,$(NETLISTS),644:$(file):P/share/combsim/$(file)) \
	$(foreach file,README.md CHANGELOG.md LICENSE $(MANUAL) $(call files_in,examples,*),644:$(file):P/share/doc/combsim/$(file))

EACH_INSTALLED = set -e; for entry in $(INSTALLED); do \
	mode=$${entry%%:*}; source=$${entry\#*:}; source=$${source%:*}; target=$${entry\#\#*:}; \
	case $$target in P/*) root='$(DESTDIR)$(PREFIX)' ;; *) root='$(DESTDIR)$(LIBDIR)' ;; esac; \
	target=$$root/$${target\#?/}; $(1); done

# Only an installation for this machine's own use has a loader cache to refresh.
REFRESH_LOADER = [ -n '$(DESTDIR)' ] || [ "$$(id -u)" -ne 0 ] || ldconfig

.PHONY: install uninstall dist deb

# combsim.pc is filled in where it lands, since one build may serve several prefixes at once.
install: all $(BUILD)/combsim.1
	@$(call EACH_INSTALLED,install -D -m $$mode "$$source" "$$target")
	@sed -i -e 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@VERSION@|$(VERSION)|' \
		-e 's|@PRIVATE_LIBS@|$(LIBRARY_LIBS)|' '$(DESTDIR)$(LIBDIR)/pkgconfig/combsim.pc'
	@ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libcombsim.so'
	@$(REFRESH_LOADER)
	@echo "installed in $(DESTDIR)$(PREFIX)"

uninstall:
	@$(call EACH_INSTALLED,rm -f "$$target")
	@rm -f '$(DESTDIR)$(LIBDIR)/libcombsim.so'
	@find '$(DESTDIR)$(PREFIX)/share/combsim' '$(DESTDIR)$(PREFIX)/share/doc/combsim' \
		'$(DESTDIR)$(PREFIX)/share/lua/5.4/combsim' -type d -empty -delete 2>/dev/null || true
	@$(REFRESH_LOADER)

# Not `git archive`, so that an unpacked tarball can make one too.
dist:
	@mkdir -p $(BUILD)
	@tar --sort=name --owner=0 --group=0 --numeric-owner --exclude=./.git --exclude=./build --exclude=node_modules \
		--exclude='./$(BUILD)' --transform 's|^\.|combsim-$(VERSION)|S' -czf $(BUILD)/combsim-$(VERSION).tar.gz .
	@echo $(BUILD)/combsim-$(VERSION).tar.gz

deb:
	@tools/dev/packages.sh build deb
	@rm -rf $(BUILD)/deb
	@$(MAKE) --no-print-directory -j$(JOBS) install PREFIX=/usr DESTDIR='$(abspath $(BUILD))/deb/debian/combsim' \
		LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH)
	@tools/dev/install/package.sh $(BUILD)/deb $(VERSION)
