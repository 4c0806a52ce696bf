# The drawing benchmark needs the renderer, which the other benchmarks do without.
$(BUILD)/obj/bench/bench_draw.o: FILE_FLAGS = $(APP_CFLAGS)
$(BUILD)/bench/bench_draw: BENCH_LIBS = $(APP_LIBS)
$(BUILD)/bench/bench_draw: $(BUILD)/obj/tests/support/fake_bodies.o $(APP_OBJECTS)

# OTHER names another build's program to compare with, and ARGS the scene.
.PHONY: bench-record
bench-record: $(BUILD)/gelatin
	bash src/bench/record.sh $< $(ARGS)

$(BUILD)/obj/bench/measure_light.o: FILE_FLAGS = $(APP_CFLAGS)
$(BUILD)/bench/measure_light: $(BUILD)/obj/bench/measure_light.o $(APP_OBJECTS) $(BUILD)/libgelatin.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(APP_LIBS) -o $@

# It takes minutes, so `make bench` leaves it out. ARGS names further models to trace.
.PHONY: bench-light
bench-programs: $(BUILD)/bench/measure_light
bench-light: $(BUILD)/gelatin $(BUILD)/bench/measure_light
	bash src/bench/light.sh $(BUILD) $(ARGS)

# Every object of the scene description, the HUD and the CPU renderer is linked with no GL library, so a call to GL in them fails here.
NO_GL_OBJECTS := $(call objects_in,util render/scene render/shot render/shadows render/optics render/hud) \
    $(call objects_in,render/traced render/cpu) \
    $(addprefix $(BUILD)/obj/,control/view.o app/inputs/assets.o app/embedded.o tests/support/fake_bodies.o \
    tests/support/lib_scenes.o)
NO_GL_LIBS = $(EMBREE_LIBS) $(shell $(PKG_CONFIG) --libs libpng libturbojpeg 2>/dev/null)
$(BUILD)/tests/test_render_scene $(BUILD)/tests/test_render_light: $(BUILD)/tests/%: $(BUILD)/obj/tests/%.o \
    $(NO_GL_OBJECTS) $(BUILD)/libgelatin.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(NO_GL_LIBS) $(TEST_LIBS) -o $@

# `make gallery` draws the pictures in docs/images again, or those that match ARGS; `make references` those that the
# picture tests compare with.
.PHONY: gallery references
gallery: $(BUILD)/gelatin
	bash src/tools/gallery.sh $< docs/images $(ARGS)

references: $(BUILD)/tests/test_render_pictures
	$< --write
