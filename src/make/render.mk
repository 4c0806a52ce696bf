# The drawing benchmark needs the renderer, which the other benchmarks do without.
$(BUILD)/obj/bench/bench_draw.o: FILE_FLAGS = $(APP_CFLAGS)
$(BUILD)/bench/bench_draw: BENCH_LIBS = $(APP_LIBS)
$(BUILD)/bench/bench_draw: $(BUILD)/obj/tests/support/fake_bodies.o $(APP_OBJECTS)

# `make gallery` draws the pictures in docs/images again; `make references` those that the picture tests compare with.
.PHONY: gallery references
gallery: $(BUILD)/gelatin
	bash src/tools/gallery.sh $< docs/images

references: $(BUILD)/tests/test_render_pictures
	$< --write
