# The workbench's page is built into the program.
$(eval $(call EMBED,page,tools/workbench/page,*,PROGRAM_OBJECTS))

# So is its editor, from Debian's libjs-codemirror. CODEMIRROR names another folder with CodeMirror 5's two files.
CODEMIRROR ?= /usr/share/javascript/codemirror/lib
PROGRAM_OBJECTS += $(BUILD)/embedded/codemirror.o
$(BUILD)/embedded/codemirror.c: tools/dev/embed.sh $(CODEMIRROR)/codemirror.js $(CODEMIRROR)/codemirror.css
	@mkdir -p $(@D)
	@$< codemirror $(CODEMIRROR) $(wordlist 2,3,$^) > $@

$(CODEMIRROR)/codemirror.js $(CODEMIRROR)/codemirror.css:
	@echo "combsim needs $@, from Debian's libjs-codemirror. 'make demo' or 'make test' installs it." >&2; false

pictures:: $(BUILD)/combsim js-packages
	@mkdir -p docs/images
	BUILD=$(BUILD) node tests/browser/screenshot.mjs docs/images/workbench.png

.PHONY: bench-workbench
bench-workbench: $(BUILD)/combsim
	@BUILD=$(BUILD) node tools/dev/bench/workbench.mjs
