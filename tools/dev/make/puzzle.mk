# The puzzle is part of the program, and its levels are built in, in the order of their names.
PROGRAM_OBJECTS += $(call objects_in,tools/puzzle)
$(eval $(call EMBED,levels,tools/puzzle/levels,*.lua,PROGRAM_OBJECTS))
