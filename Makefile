BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

.PHONY: all clean

all: $(BUILD)/Makefile
	@cmake --build $(BUILD) --parallel $(JOBS) -- --no-print-directory

$(BUILD)/Makefile:
	cmake -S . -B $(BUILD) -G "Unix Makefiles" $(CMAKE_FLAGS)

clean:
	rm -rf $(BUILD)
