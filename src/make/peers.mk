# `make bench-peers` runs Gelatin beside Jolt and Bullet. Nothing else needs them, or a C++ compiler.
#   JOLT_PREFIX  where conda-forge's jolt-physics is    ROWS   the rows to run (all)
#   MODEL        the irregular mesh, a closed OBJ       CHART  an SVG file to draw
#   ARGS         --search also runs the settings that the peers' were chosen from
JOLT_PREFIX ?= $(or $(CONDA_PREFIX),/usr/local)
MODEL ?= models/mould.obj
CXXFLAGS ?= -O2
PEER_OBJECTS := $(patsubst src/%.cpp,$(BUILD)/obj/%.o,$(wildcard src/bench/peers/*.cpp))

# These must match the packaged library, which aborts at the start otherwise.
$(BUILD)/obj/bench/peers/jolt.o: FILE_FLAGS = -isystem $(JOLT_PREFIX)/include -DNDEBUG -DJPH_SHARED_LIBRARY \
    -DJPH_CROSS_PLATFORM_DETERMINISTIC -DJPH_OBJECT_STREAM -ffp-contract=off -fno-rtti \
    $(if $(filter x86_64%,$(shell $(CXX) -dumpmachine)),-mavx2 -mbmi -mpopcnt -mlzcnt -mf16c)
$(BUILD)/obj/bench/peers/bullet.o: FILE_FLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags bullet))

.PHONY: bench-peers check-peers
check-peers:
	@$(PACKAGES) check peers
	@test -f $(JOLT_PREFIX)/include/Jolt/Jolt.h || { \
	    echo "Jolt is not in $(JOLT_PREFIX). Get it with: micromamba create -p ~/jolt -c conda-forge jolt-physics"; \
	    echo 'and then run: make bench-peers JOLT_PREFIX=$$HOME/jolt'; exit 1; } >&2

$(PEER_OBJECTS): $(BUILD)/obj/%.o: src/%.cpp | check-peers
	@mkdir -p $(@D)
	$(CXX) -std=c++20 -Isrc/include $(WARNINGS) $(CXXFLAGS) $(FILE_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/bench/peers: $(PEER_OBJECTS) $(BUILD)/libgelatin.a
	@mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) $(LDFLAGS) $^ $(JOLT_PREFIX)/lib/libJolt.so -Wl,-rpath,$(abspath $(JOLT_PREFIX))/lib \
	    $$(pkg-config --libs bullet) -pthread -o $@

bench-peers: $(BUILD)/bench/peers
	$< --model '$(MODEL)' $(if $(CHART),--chart '$(CHART)') $(ARGS) $(ROWS)
