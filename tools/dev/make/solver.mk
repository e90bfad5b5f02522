# PicoSAT stands in where CaDiCaL is missing. `make SOLVER=picosat` asks for it.

SOLVER ?= $(shell $(CC) -E -include ccadical.h -x c /dev/null >/dev/null 2>&1 && echo cadical || echo picosat)
ifeq ($(SOLVER),picosat)
SOURCE_FLAGS += -DCMB_PICOSAT
LIBRARY_LIBS := $(subst -lcadical -lstdc++,-lpicosat,$(LIBRARY_LIBS))
PROGRAM_LIBS := $(subst -lcadical -lstdc++,-lpicosat,$(PROGRAM_LIBS))
endif
