# Each target installs the Debian packages that it needs, if they are missing.
# `make` leaves the program at build/yonder.

JOBS ?= $(shell nproc)
CHECKED = build/checked
SECONDS_EACH = 10

.PHONY: all demo checked test lint fuzz format bench bench-all clean

all:
	@tools/install-packages build
	@cmake -S . -B build --log-level=WARNING
	@cmake --build build --parallel $(JOBS) -- --no-print-directory

demo: all
	build/yonder demo

# The tests spend much of their time waiting for servers, hence the extra job.
test: checked
	@cmake --build $(CHECKED) --parallel $(JOBS) -- --no-print-directory
	ctest --test-dir $(CHECKED) --parallel $$(($(JOBS) + 1)) --output-on-failure

lint: checked
	tools/lint $(CHECKED)

checked:
	@tools/install-packages build test
	@cmake -S . -B $(CHECKED) --log-level=WARNING -DYONDER_TESTS=ON -DYONDER_STRICT=ON \
		-DYONDER_SANITIZE=address,undefined

# TARGETS picks some of those in tests/fuzz, as in `make fuzz TARGETS=far SECONDS_EACH=600`.
fuzz:
	@tools/install-packages build test fuzz
	@cmake -S . -B build/fuzz --log-level=WARNING -DCMAKE_C_COMPILER=clang-22 -DYONDER_TESTS=ON \
		-DYONDER_FUZZ=ON -DYONDER_SANITIZE=address,undefined
	@cmake --build build/fuzz --parallel $(JOBS) --target fuzzers -- --no-print-directory
	JOBS=$(JOBS) tools/fuzz build/fuzz $(SECONDS_EACH) $(TARGETS)

format:
	find src tests tools bench -name '*.[ch]' -exec clang-format-22 -i {} +

# ROWS picks some of the scripts in bench/rows, as in `make bench ROWS="frame seed"`.
bench: all
	@tools/install-packages test bench
	@bench/targets $(ROWS)

bench-all: bench
	tools/make-city $(or $(BENCH_WORLD),build/bench-world) build/bench-city
	build/yonder bench build/bench-city forest sea city cave
	bench/compare
	bench/backends
	bench/maps
	bench/metropolis
	bench/replay
	bench/minimap
	bench/gates
	bench/horizon
	bench/foresight
	bench/predict
	bench/crowd

clean:
	rm -rf build
