# `make` builds build/catenc. `make help` lists the rest.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*CATENC_VERSION "\(.*\)"/\1/p' server/config.h)

# Each variant has its own folder, so that switching between them rebuilds nothing.
VARIANT ?= release
OUT := $(if $(filter release,$(VARIANT)),build,build/$(VARIANT))
FLAGS_release := -O3 -flto=auto -fno-plt -fstack-protector-strong -D_FORTIFY_SOURCE=2
FLAGS_asan := -O1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer
FLAGS_tsan := -O1 -fsanitize=thread
FLAGS_fuzz := -O1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all

WARNINGS := -std=c11 -Wall -Wextra -Wconversion -Wshadow
DEFINES := -D_GNU_SOURCE -Ilib/include
# Fused multiply-adds would make fitted values depend on the processor.
COMPILE = $(CC) $(WARNINGS) $(DEFINES) -g -pthread -ffp-contract=off $(FLAGS_$(VARIANT)) $(CPPFLAGS) $(CFLAGS)
LIBRARIES := -lmicrohttpd -lcjson -lcsv -lmurmurhash -lnettle -lutf8proc -lz -lm

LIB_SOURCES := $(wildcard lib/*/*.c)
SERVER_SOURCES := $(wildcard server/*.c)
LIB_OBJECTS := $(LIB_SOURCES:%.c=$(OUT)/objects/%.o)
SERVER_OBJECTS := $(SERVER_SOURCES:%.c=$(OUT)/objects/%.o)

NEED := sh tests/tools/need
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc 2>/dev/null || echo 1))
BUILD = $(MAKE) --no-print-directory $(JOBS)

.PHONY: all run install dist clean help
.DELETE_ON_ERROR:

all: ## Build build/catenc, installing any missing packages first
	@$(NEED) build
	@$(BUILD) $(OUT)/catenc

run: all ## Build and serve; pass flags as ARGS="--port 9000"
	@exec $(OUT)/catenc $(ARGS)

install: all ## Copy the binary to PREFIX/bin
	install -D -m 755 $(OUT)/catenc "$(DESTDIR)$(PREFIX)/bin/catenc"

dist: ## Write a source tarball into build/
	@mkdir -p build
	tar -czf build/catenc-$(VERSION).tar.gz --transform 's,^,catenc-$(VERSION)/,' --owner=0 --group=0 --sort=name \
	  --exclude=__pycache__ server lib tests docker Dockerfile Makefile README.md .ci .clang-format .clang-tidy .dockerignore .ruff.toml

clean: ## Remove build/
	rm -rf build

help:
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(MAKEFILE_LIST) | expand -t 18

$(OUT)/catenc: $(SERVER_OBJECTS) $(LIB_OBJECTS)
	@echo "link $@"
	@$(COMPILE) -Wl,-z,relro,-z,now $(LDFLAGS) -o $@ $^ $(LIBRARIES)

# Only lib/ and the tests see lib's private headers.
$(OUT)/objects/lib/%.o: PRIVATE := -iquote lib
$(OUT)/objects/tests/%.o: PRIVATE := -iquote lib -iquote server -iquote tests
$(OUT)/objects/server/handle_static.o: server/openapi.json $(wildcard server/console/*.html server/console/*.css server/console/*.js)
$(OUT)/objects/server/handle_static.o: PRIVATE := -fno-lto

$(OUT)/objects/%.o: %.c Makefile
	@mkdir -p $(@D)
	@$(COMPILE) $(PRIVATE) -MMD -MP -c -o $@ $<

-include $(wildcard $(OUT)/objects/*/*.d $(OUT)/objects/*/*/*.d)
-include tests/targets.mk
