# The bundled models' generator, the readers' fuzzers, and the reader benchmark's optional peer.
.PHONY: models

$(BUILD)/obj/tools/models.o $(BUILD)/obj/tools/quads.o: FILE_FLAGS = -ffp-contract=off
$(BUILD)/tools/models: $(BUILD)/obj/tools/models.o $(BUILD)/obj/tools/quads.o
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lm -o $@

models: $(BUILD)/tools/models
	$< models

test-programs test-models: $(BUILD)/tools/models

ifneq ($(filter bench bench-reader %/bench_reader,$(MAKECMDGOALS)),)
ifneq ($(shell command -v $(CXX) >/dev/null && pkg-config --exists tinyobjloader && echo found),)
$(BUILD)/bench/bench_reader: $(BUILD)/obj/bench/reader_peer.o
$(BUILD)/bench/bench_reader: BENCH_LIBS = $(shell pkg-config --libs tinyobjloader) -lstdc++
endif
endif

$(BUILD)/obj/bench/reader_peer.o: src/bench/reader_peer.cpp
	@mkdir -p $(@D)
	$(CXX) -O2 $(shell pkg-config --cflags tinyobjloader) -c $< -o $@

# gcc's -O2 leaves these plain loops over whole arrays scalar.
$(patsubst %,$(BUILD)/obj/mesh/%.o,gelmesh/binary_read gelmesh/pages_read process/topology): FILE_FLAGS += -ftree-vectorize

$(BUILD)/tests/test_lib_mesh_cases: TEST_LIBS += -lcjson

# `make fuzz` runs each src/tests/fuzz/fuzz_NAME.c in turn, and `make fuzz-NAME` one. A fuzzer starts from the files in
# FUZZ_SEEDS_NAME, takes FUZZ_OPTIONS_NAME, and leaves a failing input in $(BUILD)/fuzz/found/.
FUZZ_SECONDS ?= 60
FUZZ_CC ?= clang
FUZZ_NAMES := $(patsubst src/tests/fuzz/fuzz_%.c,%,$(wildcard src/tests/fuzz/fuzz_*.c))
FUZZ_FLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow -fno-sanitize-recover=all
FUZZ_SEEDS_obj := src/tests/data/obj-cases/*.obj
FUZZ_SEEDS_mtl := src/tests/data/obj-cases/*.mtl
FUZZ_SEEDS_gelmesh := src/tests/data/mesh/*.gelmesh
FUZZ_OPTIONS_obj := -dict=src/tests/fuzz/models.dict -max_len=4096
FUZZ_OPTIONS_mtl := $(FUZZ_OPTIONS_obj)

$(BUILD)/tests/fuzz_%: $(BUILD)/obj/tests/fuzz/fuzz_%.o $(BUILD)/obj/tests/support/lib_mesh.o $(BUILD)/libgelatin.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) $(filter-out %.a,$^) $(filter %.a,$^) $(FUZZ_LIBS) -lm -pthread -o $@

.PHONY: fuzz
fuzz:
	@set -e; for name in $(FUZZ_NAMES); do $(MAKE) --no-print-directory fuzz-$$name; done

$(FUZZ_NAMES:%=fuzz-%): fuzz-%:
	@command -v $(FUZZ_CC) >/dev/null || { echo "make fuzz needs clang and libclang-rt-dev"; exit 1; }
	@$(MAKE) -s BUILD=$(BUILD)/fuzz CC=$(FUZZ_CC) CFLAGS='$(FUZZ_FLAGS)' $(BUILD)/fuzz/tests/fuzz_$*
	@mkdir -p $(BUILD)/fuzz/corpus/$* $(BUILD)/fuzz/found
	@$(if $(FUZZ_SEEDS_$*),cp $(FUZZ_SEEDS_$*) $(BUILD)/fuzz/corpus/$*)
	$(BUILD)/fuzz/tests/fuzz_$* -max_total_time=$(FUZZ_SECONDS) -timeout=10 -verbosity=0 -print_final_stats=1 \
		-artifact_prefix=$(BUILD)/fuzz/found/$*- $(FUZZ_OPTIONS_$*) $(BUILD)/fuzz/corpus/$*

# The importers lie above the library.
$(BUILD)/obj/bench/bench_models.o: FILE_FLAGS = $(APP_CFLAGS)
$(BUILD)/bench/bench_models: BENCH_LIBS = $(APP_LIBS)
$(BUILD)/bench/bench_models: $(APP_OBJECTS)
