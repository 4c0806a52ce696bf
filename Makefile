# `make` builds build/gelatin. Each file in src/make adds one job: the app, tests, benchmarks, installing.
BUILD ?= build
CFLAGS ?= -O2 -g
MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null)
WINDOWS := $(filter %-mingw32 %-windows-gnu,$(MACHINE))
PTHREAD ?= $(if $(WINDOWS),,-pthread)
# The conversions on Windows are in mingw-w64's own isfinite and isnan.
WARNINGS := -Wall -Wextra -Wconversion $(if $(WINDOWS),-Wno-float-conversion)
PROJECT_FLAGS := -std=c11 -D_GNU_SOURCE -Isrc/include -Isrc $(PTHREAD) $(WARNINGS)

.DEFAULT_GOAL := all
.PHONY: all lib clean
.SECONDARY:
.DELETE_ON_ERROR:

# The objects of these layers, sub-folders included.
objects_in = $(patsubst src/%.c,$(BUILD)/obj/%.o,$(wildcard $(1:%=src/%/*.c) $(1:%=src/%/*/*.c)))

# These come last on the command line: fused or reordered arithmetic would change the solver's bits.
LIB_FLAGS := -fPIC -fvisibility=hidden -ffp-contract=off -fno-fast-math -fno-math-errno
LIB_OBJECTS := $(call objects_in,base physics mesh world)
$(LIB_OBJECTS): FILE_FLAGS = $(LIB_FLAGS)
$(BUILD)/obj/physics/simd/kernels_scalar.o: FILE_FLAGS += -fno-tree-vectorize -fno-tree-slp-vectorize
ifneq ($(filter x86_64%,$(MACHINE)),)
$(BUILD)/obj/physics/simd/kernels_avx2.o: FILE_FLAGS += -mavx2
endif
# On Windows gcc spills AVX registers to a stack that it has aligned to only 16 bytes.
ifneq ($(filter x86_64%-mingw32,$(MACHINE)),)
$(BUILD)/obj/physics/simd/kernels_avx2.o: FILE_FLAGS += -Wa,-muse-unaligned-vector-move
endif

$(BUILD)/obj/%.o: src/%.c
	@mkdir -p $(@D)
	$(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) $(FILE_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/libgelatin.a: $(LIB_OBJECTS)
	rm -f $@
	$(AR) rcs $@ $^

all: lib
lib: $(BUILD)/libgelatin.a

clean:
	rm -rf $(BUILD)

include $(wildcard src/make/*.mk)
-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d)
