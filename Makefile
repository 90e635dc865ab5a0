BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
PREFIX ?= /usr/local

.PHONY: all install deb wheel clean

all: $(BUILD)/Makefile
	@cmake --build $(BUILD) --parallel $(JOBS) -- --no-print-directory

$(BUILD)/Makefile:
	cmake -S . -B $(BUILD) -G "Unix Makefiles" $(CMAKE_FLAGS)

install: all
	cmake --install $(BUILD) --prefix $(PREFIX) --strip

deb: all
	cpack --config $(BUILD)/CPackConfig.cmake -B $(BUILD)/packages

wheel:
	python3 -m pip wheel --wheel-dir $(BUILD)/packages --config-settings build-dir=$(BUILD)/wheel .

clean:
	rm -rf $(BUILD)
