# Each target sets up what it needs, in a local virtual environment.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet
KERNELS := cpp/check.cpp cpp/dhc.cpp cpp/team.cpp
CPP_FILES := $(wildcard cpp/*pp tests/cpp/*pp)
TEST_CXXFLAGS := -std=c++20 -O1 -g1 -Wall -Wextra -Werror -pthread -Icpp -fno-sanitize-recover=all
FUZZ_SECONDS ?= 60

.PHONY: demo test lint sanitize fuzz bench paper-timing

demo: $(VENV)/.package
	$(BIN)/fastdhc demo

test: $(VENV)/.test
	$(BIN)/python -m pytest

lint: $(VENV)/.test $(VENV)/.group-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/clang-format --dry-run --Werror $(CPP_FILES)

sanitize: build/driver-address build/driver-thread
	build/driver-address
	build/driver-thread

fuzz: build/fuzz
	mkdir -p build/corpus
	build/fuzz -max_total_time=$(FUZZ_SECONDS) -len_control=0 -artifact_prefix=build/ build/corpus

bench: $(VENV)/.test $(VENV)/.group-bench
	$(BIN)/asv machine --yes
	$(BIN)/asv run --python=same $(OPTIONS)

paper-timing: $(VENV)/.karateclub
	$(BIN)/python -m benchmarks.dhce_paper timing $(OPTIONS)

$(VENV)/.pip:
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) "pip>=25.1"
	touch $@

$(VENV)/.package: $(VENV)/.pip pyproject.toml CMakeLists.txt $(wildcard cpp/*)
	$(INSTALL) --editable .
	touch $@

.PRECIOUS: $(VENV)/.group-%
$(VENV)/.group-%: $(VENV)/.pip pyproject.toml
	$(INSTALL) --group $*
	touch $@

# torch-scatter compiles against the installed torch, which takes some minutes.
$(VENV)/.test: $(VENV)/.package $(VENV)/.group-test
	$(INSTALL) --no-build-isolation torch-scatter
	touch $@

# karateclub pins an old NumPy, but runs on a current one.
$(VENV)/.karateclub: $(VENV)/.package $(VENV)/.group-bench
	$(INSTALL) --no-deps karateclub==1.3.3
	touch $@

build/driver-address: SANITIZERS := address,undefined
build/driver-thread: SANITIZERS := thread
build/driver-%: $(CPP_FILES)
	mkdir -p build
	$(CXX) $(TEST_CXXFLAGS) -fsanitize=$(SANITIZERS) $(KERNELS) tests/cpp/driver.cpp -o $@

build/fuzz: $(CPP_FILES)
	mkdir -p build
	clang++ $(TEST_CXXFLAGS) -fsanitize=fuzzer,address,undefined $(KERNELS) tests/cpp/fuzz.cpp -o $@
