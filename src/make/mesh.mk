# The bundled models' generator, the readers' fuzzers, and the reader benchmark's optional peer.
.PHONY: models

$(BUILD)/obj/tools/models.o $(BUILD)/obj/tools/quads.o: FILE_FLAGS = -ffp-contract=off
$(BUILD)/tools/models: $(BUILD)/obj/tools/models.o $(BUILD)/obj/tools/quads.o
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lm -o $@

models: $(BUILD)/tools/models
	$< models

test-programs test-models: $(BUILD)/tools/models
