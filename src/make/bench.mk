# `make bench` runs every src/bench/bench_NAME.c; `make bench-NAME ARGS='...'` runs one.
BENCH_NAMES := $(patsubst src/bench/bench_%.c,%,$(wildcard src/bench/bench_*.c))
BENCH_SUPPORT := $(patsubst src/%.c,$(BUILD)/obj/%.o,$(wildcard src/bench/support/*.c))

$(BUILD)/bench/bench_%: $(BUILD)/obj/bench/bench_%.o $(BENCH_SUPPORT) $(BUILD)/libgelatin.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(filter-out %.a,$^) $(filter %.a,$^) $(BENCH_LIBS) -lm -pthread -o $@

$(BENCH_NAMES:%=bench-%): bench-%: $(BUILD)/bench/bench_%
	$< $(ARGS)

# `make compare-scenes BASELINE=FOLDER` runs each scene in turn with this library and that of another built checkout.
.PHONY: compare-scenes
compare-scenes: $(BUILD)/bench/bench_scenes
	$(CC) -std=c11 -D_GNU_SOURCE $(CFLAGS) -I'$(BASELINE)/src/include' src/bench/bench_scenes.c \
	    '$(BASELINE)/build/libgelatin.a' -lm -pthread -o $<_baseline
	@set -e; for part in $(or $(ARGS),pile growth layers cloth); do \
	    for program in $<_baseline $<; do echo "== $$program"; $$program $$part; done; done

.PHONY: bench bench-programs
bench-programs: $(BENCH_NAMES:%=$(BUILD)/bench/bench_%)

# One recipe runs them in turn, so that -j cannot make them share the processor.
bench: bench-programs
	@set -e; for name in $(BENCH_NAMES); do echo "== $$name"; $(BUILD)/bench/bench_$$name; done
