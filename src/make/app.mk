# The program, with its shaders, fonts, models and demos built in, and the manual and completions that it generates.
PKG_CONFIG ?= pkg-config
APP_PACKAGES := glew egl x11 libpng libturbojpeg libcjson assimp pangocairo pangoft2 fontconfig librsvg-2.0
APP_CFLAGS := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(APP_PACKAGES) 2>/dev/null))
# The major version of Embree, which has no pkg-config file. It is 0 if there is none, and `make EMBREE=0` leaves it out.
has_header = $(shell $(CC) $(CPPFLAGS) -E -include $(1) - </dev/null >/dev/null 2>&1 && echo yes)
ifndef EMBREE
EMBREE := $(firstword $(foreach v,4 3,$(if $(call has_header,embree$(v)/rtcore.h),$(v))) 0)
endif
EMBREE_LIBS = $(filter-out -lembree0,-lembree$(EMBREE))
APP_LIBS := -Wl,--as-needed $(EMBREE_LIBS) -lglut $(shell $(PKG_CONFIG) --libs $(APP_PACKAGES) 2>/dev/null) -lm -pthread
find_font = $(firstword $(wildcard $(addsuffix $(1),/usr/share/fonts/*/ /usr/share/fonts/*/*/)))
FONT ?= $(call find_font,DejaVuSansMono.ttf)
CAPTION_FONT ?= $(or $(call find_font,DejaVuSans.ttf),$(FONT))

APP_OBJECTS := $(filter-out %/app/main.o,$(call objects_in,util control record render import app)) $(BUILD)/obj/app/embedded.o
ASSETS := $(sort $(wildcard shaders/*.glsl models/*.obj models/*.gel)) src/app/gelatin.png

$(APP_OBJECTS) $(BUILD)/obj/app/main.o: FILE_FLAGS = $(APP_CFLAGS)
# Spans and imported meshes feed the simulation, and fused arithmetic would change their bits.
$(call objects_in,control import): FILE_FLAGS += -ffp-contract=off

$(BUILD)/obj/render/traced/embree.o: FILE_FLAGS += -DEMBREE=$(EMBREE)
$(BUILD)/obj/render/traced/embree.o: $(BUILD)/checked/embree

# It is written only when the version changes, as it does when Embree is installed after a first build.
.PHONY: always
$(BUILD)/checked/embree: always
	@mkdir -p $(@D) && { echo $(EMBREE) | cmp -s - $@ || echo $(EMBREE) >$@; }

# The folders are prerequisites so that removing a file counts as a change.
$(BUILD)/embedded.c: src/app/inputs/embed.sh $(ASSETS) $(wildcard shaders/. models/.)
	@mkdir -p $(@D)
	sh $< "$(FONT)" "$(CAPTION_FONT)" $(ASSETS) >$@.new && mv $@.new $@

$(BUILD)/obj/app/embedded.o: $(BUILD)/embedded.c src/app/inputs/assets.h
	@mkdir -p $(@D)
	$(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) -fno-lto -c $< -o $@

all: $(BUILD)/gelatin
$(BUILD)/gelatin: $(BUILD)/obj/app/main.o $(APP_OBJECTS) $(BUILD)/libgelatin.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(APP_LIBS) -o $@

COMPLETIONS := $(addprefix $(BUILD)/completions/,gelatin.bash _gelatin gelatin.fish)
$(BUILD)/gelatin.1: GENERATE = man
$(BUILD)/completions/gelatin.bash: GENERATE = bash
$(BUILD)/completions/_gelatin: GENERATE = zsh
$(BUILD)/completions/gelatin.fish: GENERATE = fish
$(BUILD)/gelatin.1 $(COMPLETIONS): $(BUILD)/gelatin
	@mkdir -p $(@D)
	$< --generate $(GENERATE) >$@.new && mv $@.new $@

# Rewrites the tables that end the reference page.
.PHONY: commands-page
commands-page: $(BUILD)/gelatin
	{ sed '/^<!-- The rest is written by/q' docs/commands.md && $< --generate markdown; } >$(BUILD)/commands.md
	cp $(BUILD)/commands.md docs/commands.md

$(BUILD)/tests/close_window: $(BUILD)/obj/tests/tools/close_window.o
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(APP_LIBS) -o $@

test-programs test-window: $(BUILD)/tests/close_window

.PHONY: bench-window
bench-window: $(BUILD)/gelatin
	bash src/bench/window.sh $< $(ARGS)

.PHONY: bench-scaling
bench-scaling: $(BUILD)/gelatin
	bash src/bench/scaling.sh $< $(ARGS)

FUZZ_SEEDS_script := models/*.gel src/tests/data/scripts/*.gel
FUZZ_OPTIONS_script := -dict=src/tests/fuzz/scripts.dict -max_len=512
$(BUILD)/tests/fuzz_script: $(call objects_in,util control) $(BUILD)/obj/tests/support/script_property.o
$(BUILD)/tests/fuzz_script: FUZZ_LIBS = $(APP_LIBS)
