# Tests, checks and benchmarks. The top Makefile includes this.

PYTHON ?= /usr/bin/python3
export PYTHON PYTHONDONTWRITEBYTECODE := 1
PYTEST = -m pytest -q -p no:cacheprovider $(PYTEST_FLAGS)
CONDA := sh tests/tools/conda-env

# The C tests are built without link-time optimisation, which would defeat --wrap.
FLAGS_debug := -O1 -U_FORTIFY_SOURCE
C_TESTS := $(patsubst %.c,$(OUT)/%,$(wildcard tests/unit/test_*.c tests/fault/test_*.c))
FUZZERS := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_LIMIT ?= -runs=10000 -seed=1
WRAPPED := malloc calloc realloc free openat mkdirat flock fstat pread fdopendir readdir write fsync renameat unlinkat
TESTED_OBJECTS := $(LIB_OBJECTS) $(filter-out %/main.o,$(SERVER_OBJECTS)) $(OUT)/objects/tests/support/library.o \
  $(OUT)/objects/tests/support/service.o

.PHONY: test run-c-tests test-sanitized test-threads test-operations test-clients test-spark test-browser \
  test-image fuzz lint format bench quality
.SECONDARY:

test: all ## Unit, fault and API tests
	@$(NEED) test
	@$(BUILD) VARIANT=debug run-c-tests
	$(PYTHON) $(PYTEST) tests/api

test-sanitized: ## The same under AddressSanitizer and UndefinedBehaviorSanitizer
	@$(NEED) build test
	@$(BUILD) VARIANT=asan build/asan/catenc run-c-tests
	CATENC_BINARY=build/asan/catenc $(PYTHON) $(PYTEST) tests/api

test-threads: ## Concurrent requests under ThreadSanitizer
	@$(NEED) build test
	@$(BUILD) VARIANT=tsan build/tsan/catenc
	CATENC_BINARY=build/tsan/catenc $(PYTHON) $(PYTEST) tests/api/test_concurrency.py

test-operations: all ## nginx, promtool, kill -9, 1,000 connections and memory bounds
	@$(NEED) test operations
	$(PYTHON) $(PYTEST) tests/operations

test-clients: all ## tritonclient, scikit-learn, category_encoders and the OpenAPI validator (conda-forge)
	bin=$$($(CONDA) peers) && $$bin/python $(PYTEST) tests/clients --ignore tests/clients/test_spark.py

test-spark: all ## The PySpark example (conda-forge)
	@$(NEED) test java
	bin=$$($(CONDA) spark) && SPARK_PYTHON=$$bin/python $(PYTHON) $(PYTEST) tests/clients/test_spark.py

test-browser: all ## The console in Chromium
	@$(NEED) test browser
	$(PYTHON) $(PYTEST) tests/browser

test-image: ## The image built and run with buildah (as root), and the compose file (conda-forge)
	@$(NEED) test image
	bin=$$($(CONDA) compose) && COMPOSE=$$bin/docker-compose $(PYTHON) $(PYTEST) -s tests/image

fuzz: ## Each fuzzer, briefly; FUZZ_LIMIT=-max_total_time=600 for ten minutes each
	@$(NEED) build fuzz
	@$(BUILD) VARIANT=fuzz CC=clang $(FUZZERS:%=run-fuzzer-%)

C_FILES = $(wildcard lib/*/*.[ch] lib/include/catenc/*.h server/*.[ch] tests/*/*.[ch])
CHECK_FLAGS = $(WARNINGS) $(DEFINES) -iquote lib -iquote server -iquote tests

lint: ## clang-format, clang-tidy, the compiler's warnings, and ruff (conda-forge)
	@$(NEED) build test lint
	@echo clang-format && clang-format --dry-run -Werror $(C_FILES)
	@echo $(CC) -Werror && $(CC) $(CHECK_FLAGS) -Werror -fsyntax-only $(filter %.c,$(C_FILES))
	@echo clang-tidy && printf '%s\n' $(filter %.c,$(C_FILES)) | xargs -P "$$(nproc)" -I @ clang-tidy --quiet @ -- $(CHECK_FLAGS) -fno-caret-diagnostics
	bin=$$($(CONDA) lint) && $$bin/ruff check --no-cache . && $$bin/ruff format --no-cache --check .

format: ## Reformat the C and Python sources
	@$(NEED) lint
	@clang-format -i $(C_FILES)
	@bin=$$($(CONDA) lint) && $$bin/ruff check --no-cache -q --fix-only . && $$bin/ruff format --no-cache -q .

bench: all ## catenc beside its peers (conda-forge); BENCH="shapes fit" picks parts
	@$(NEED) bench
	@$(BUILD) $(OUT)/echo
	bin=$$($(CONDA) peers) && cd tests && $$bin/python -m bench $(BENCH)

quality: all ## Held-out AUC of auto and its peers: make quality TABLES="train.csv:churned ..."
	bin=$$($(CONDA) peers) && PYTHONPATH=tests $$bin/python -m bench.quality $(TABLES)

run-c-tests: $(C_TESTS)
	@for test in $^; do $$test || exit 1; done

$(OUT)/tests/unit/%: $(OUT)/objects/tests/unit/%.o $(TESTED_OBJECTS)
	@mkdir -p $(@D)
	@$(COMPILE) $(LDFLAGS) -o $@ $^ $(LIBRARIES) -lcmocka

$(OUT)/tests/fault/%: $(OUT)/objects/tests/fault/%.o $(OUT)/objects/tests/fault/inject.o $(TESTED_OBJECTS)
	@mkdir -p $(@D)
	@$(COMPILE) $(LDFLAGS) $(WRAPPED:%=-Wl,--wrap=%) -o $@ $^ $(LIBRARIES) -lcmocka

$(OUT)/echo: $(OUT)/objects/tests/bench/echo.o $(LIB_OBJECTS)
	@$(COMPILE) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

$(OUT)/fuzz_%: $(addprefix $(OUT)/objects/tests/,fuzz/fuzz_%.o fuzz/exercise.o support/library.o) $(LIB_OBJECTS)
	@$(COMPILE) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBRARIES)

run-fuzzer-%: $(OUT)/fuzz_%
	@rm -rf $(OUT)/corpus/$* && mkdir -p $(OUT)/corpus/$*
	@$< $(FUZZ_LIMIT) -timeout=10 -max_len=4096 -dict=tests/fuzz/words.dict -artifact_prefix=$(OUT)/$*- \
	  $(OUT)/corpus/$* tests/fuzz/seeds/$* >$(OUT)/$*.log 2>&1 || { grep -v '^\#[0-9]' $(OUT)/$*.log | tail -n 60; exit 1; }
	@echo "fuzz $*: $$(tail -n 1 $(OUT)/$*.log)"
