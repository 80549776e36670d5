# Each target sets up what it needs, in a local virtual environment.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet
KERNELS := $(filter-out cpp/python/%,$(wildcard cpp/*/*.cpp))
CHECKS := $(basename $(wildcard tests/cpp/*/*_check.cpp))
FUZZERS := $(basename $(wildcard tests/cpp/*/*_fuzz.cpp))
CPP_FILES := $(wildcard cpp/*/*pp tests/cpp/*pp tests/cpp/*/*pp benchmarks/suite/*pp)
# Kernels join conditions with & and | on purpose, to spare a branch.
CHECK_CXXFLAGS := -std=c++20 -Wall -Wextra -Werror -Wno-bitwise-instead-of-logical -Icpp -MMD -MP
TEST_CXXFLAGS := $(CHECK_CXXFLAGS) -O1 -g1 -pthread -Itests/cpp -fno-sanitize-recover=all
CROSS_TARGETS := aarch64-macos.11.0 x86_64-windows-gnu
FUZZ_SECONDS ?= 60

.PHONY: demo setup test lint sanitize cross fuzz bench paper-timing

demo: $(VENV)/.package
	$(BIN)/fastdhc demo

# Installs all that test, lint and cross need, so that they can then run side by side.
setup: $(VENV)/.test $(VENV)/.group-lint $(VENV)/.group-cross

test: $(VENV)/.test
	$(BIN)/python -m pytest

lint: $(VENV)/.test $(VENV)/.group-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/clang-format --dry-run --Werror $(CPP_FILES)

# AREA=rounds limits these two to the programs of tests/cpp/rounds/.
in_area = $(filter tests/cpp/$(AREA)%,$(1))
sanitize: $(foreach build,address thread,$(patsubst %,build/$(build)/%.run,$(call in_area,$(CHECKS))))
fuzz: $(patsubst %,build/fuzzer/%.run,$(call in_area,$(FUZZERS)))

# Compiles the kernels for the platforms that have wheels and no tests here. Nothing is run.
cross: $(foreach target,$(CROSS_TARGETS),$(KERNELS:%.cpp=build/$(target)/%.o))

bench: $(VENV)/.test $(VENV)/.group-bench
	$(BIN)/asv machine --yes
	$(BIN)/asv run --python=same $(OPTIONS)

paper-timing: $(VENV)/.karateclub
	$(BIN)/python -m benchmarks.dhce_paper timing $(OPTIONS)

$(VENV)/.pip:
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) "pip>=25.1"
	touch $@

$(VENV)/.package: $(VENV)/.pip pyproject.toml CMakeLists.txt $(wildcard cpp/*/*)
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

build/%_check.run: build/%_check
	$<

build/%_fuzz.run: build/%_fuzz
	mkdir -p $<.corpus
	$< -max_total_time=$(FUZZ_SECONDS) -len_control=0 -artifact_prefix=$<- $<.corpus

# A program in tests/cpp/AREA/ links the kernels of that area, and the two that all areas build on.
kernels_of = $(filter cpp/runtime/% cpp/graph/% cpp/$(word 3,$(subst /, ,$(1)))/%,$(KERNELS))

# Takes a folder of build/, the compiler with its flags, and the programs to make there.
define instrumented
build/$(1)/%.o: %.cpp
	@mkdir -p $$(@D)
	$(2) $(TEST_CXXFLAGS) -c $$< -o $$@
$(foreach program,$(3),
build/$(1)/$(program): $(patsubst %.cpp,build/$(1)/%.o,$(program).cpp $(call kernels_of,$(program)))
	$(2) -pthread $$^ -o $$@
)
endef

$(eval $(call instrumented,address,$(CXX) -fsanitize=address -fsanitize=undefined,$(CHECKS)))
$(eval $(call instrumented,thread,$(CXX) -fsanitize=thread,$(CHECKS)))
$(eval $(call instrumented,fuzzer,clang++ -fsanitize=fuzzer -fsanitize=address -fsanitize=undefined,$(FUZZERS)))

define cross_compiled
build/$(1)/%.o: %.cpp | $(VENV)/.group-cross
	@mkdir -p $$(@D)
	$(BIN)/python -m ziglang c++ -target $(1) $(CHECK_CXXFLAGS) -Wno-unused-command-line-argument \
		-O0 -g0 -fno-sanitize=all -c $$< -o $$@
endef

$(foreach target,$(CROSS_TARGETS),$(eval $(call cross_compiled,$(target))))

-include $(wildcard build/*/cpp/*/*.d build/*/tests/cpp/*/*.d)
