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
$(patsubst %,$(BUILD)/obj/mesh/%.o,binary_read pages_read topology): FILE_FLAGS += -ftree-vectorize
