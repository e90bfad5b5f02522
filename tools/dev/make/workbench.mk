# The workbench's page is built into the program.
$(eval $(call EMBED,page,tools/workbench/page,*,PROGRAM_OBJECTS))

pictures:: $(BUILD)/combsim js-packages
	@mkdir -p docs/images
	BUILD=$(BUILD) node tests/browser/screenshot.mjs docs/images/workbench.png
