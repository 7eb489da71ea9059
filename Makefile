# Each target installs the Debian packages that it needs, if they are missing.
# `make` leaves the program at build/yonder.

JOBS ?= $(shell nproc)
PREFIX ?= /usr/local
CHECKED = build/checked
SECONDS_EACH = 10
# The short run is CI's, and should not fail by chance. Given SECONDS_EACH, the seed is random.
FUZZ_SEED = $(if $(filter file,$(origin SECONDS_EACH)),1,0)

.PHONY: all demo checked test lint fuzz races format bench bench-all clean
.PHONY: server install install-server uninstall deb mod-zip test-install

all:
	@tools/install-packages build
	@cmake -S . -B build --log-level=WARNING
	@cmake --build build --parallel $(JOBS) -- --no-print-directory

demo: all
	build/yonder demo

# The tests spend much of their time waiting for servers, hence the extra jobs.
test: checked
	@cmake --build $(CHECKED) --parallel $(JOBS) -- --no-print-directory
	ctest --test-dir $(CHECKED) --parallel $$(($(JOBS) + 2)) --output-on-failure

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
	JOBS=$(JOBS) FUZZ_SEED=$(FUZZ_SEED) tools/fuzz build/fuzz $(SECONDS_EACH) $(TARGETS)

races:
	@tools/install-packages build test
	@cmake -S . -B build/races --log-level=WARNING -DYONDER_TESTS=ON -DYONDER_SANITIZE=thread
	@cmake --build build/races --parallel $(JOBS) --target racers -- --no-print-directory
	tools/races build/races --parallel $$(($(JOBS) + 1))

format:
	find src include examples tests tools bench -name '*.[ch]' -exec clang-format-22 -i {} +

# build/server/yonder, which needs no graphics or sound library.
server:
	@tools/install-packages server
	@cmake -S . -B build/server --log-level=WARNING -DYONDER_GRAPHICS=OFF
	@cmake --build build/server --parallel $(JOBS) -- --no-print-directory

install: all
	@DESTDIR="$(DESTDIR)" tools/install "$(PREFIX)" build

install-server: server
	@DESTDIR="$(DESTDIR)" tools/install "$(PREFIX)" build/server

uninstall:
	@DESTDIR="$(DESTDIR)" tools/install "$(PREFIX)" --remove

deb: all
	@tools/install-packages package
	@tools/make-deb build

mod-zip: all
	@tools/install-packages package
	@tools/make-mod-zip build

# These need whole builds of their own, and so are apart from `make test`.
test-install: all server deb mod-zip
	@tools/install-packages test test-install
	tests/install/run build $(CHECKED)/tests/world

# ROWS picks some of the scripts in bench/rows, as in `make bench ROWS="frame seed"`.
bench: all
	@tools/install-packages test bench
	@bench/targets $(ROWS)

bench-all: bench
	tools/make-city $(or $(BENCH_WORLD),build/bench-world) build/bench-city
	build/yonder bench build/bench-city forest sea city cave
	bench/commands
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
