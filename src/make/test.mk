# `make test` runs everything; `make test-NAME` runs test_NAME.c or .sh from src/tests or its lib folder, and
# `make sanitize-NAME` runs a C test under ASan and UBSan.
TEST_NAMES := $(patsubst test_%.c,%,$(notdir $(wildcard src/tests/lib/test_*.c src/tests/test_*.c)))
TEST_PROGRAMS := $(TEST_NAMES:%=$(BUILD)/tests/test_%)
TEST_SCRIPTS := $(wildcard src/tests/test_*.sh)
LIB_TEST_SUPPORT := $(patsubst src/%.c,$(BUILD)/obj/%.o,$(wildcard src/tests/support/lib_*.c))
TEST_SUPPORT := $(patsubst src/%.c,$(BUILD)/obj/%.o,$(wildcard src/tests/support/*.c))
# There are over a hundred programs to link, and gold takes half as long as ld.
TEST_LINKER ?= $(if $(shell command -v ld.gold),-fuse-ld=gold)
TEST_LIBS := $(TEST_LINKER) -lcmocka -lm -pthread

$(BUILD)/obj/tests/%.o: FILE_FLAGS = $(APP_CFLAGS)
$(BUILD)/obj/tests/lib/test_lib_%.o: FILE_FLAGS = -ffp-contract=off
$(BUILD)/obj/tests/support/lib_%.o: FILE_FLAGS = -ffp-contract=off

$(BUILD)/tests/test_lib_%: $(BUILD)/obj/tests/lib/test_lib_%.o $(LIB_TEST_SUPPORT) $(BUILD)/libgelatin.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(TEST_LIBS) -o $@

$(BUILD)/tests/test_%: $(BUILD)/obj/tests/test_%.o $(TEST_SUPPORT) $(APP_OBJECTS) $(BUILD)/libgelatin.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(APP_LIBS) $(TEST_LIBS) -o $@

SANITIZE_FLAGS := -O1 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
SANITIZED := BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZE_FLAGS)'

# Checks on locals would keep the wide kernels' vectors out of registers, and double the tests' time. Their accesses to
# the heap are still checked, and the scalar kernels, from the same source, get every check.
ifeq ($(CFLAGS),$(SANITIZE_FLAGS))
$(patsubst %,$(BUILD)/obj/physics/simd/kernels_%.o,sse2 avx2 neon): FILE_FLAGS += -O2 \
    -fno-sanitize=undefined,float-cast-overflow -fno-sanitize-address-use-after-scope --param asan-stack=0

# These spend less time running than being optimised.
$(call objects_in,app control import) $(patsubst src/%.c,$(BUILD)/obj/%.o,$(wildcard src/tests/test_*.c)): FILE_FLAGS += -O0
endif

$(TEST_NAMES:%=test-%): test-%: $(BUILD)/tests/test_%
	$<

$(TEST_SCRIPTS:src/tests/test_%.sh=test-%): test-%: $(BUILD)/gelatin
	bash src/tests/test_$*.sh $(abspath $<)

$(TEST_NAMES:%=sanitize-%): sanitize-%:
	$(if $(filter render_pictures render_rules,$*),ASAN_OPTIONS=detect_leaks=0) $(MAKE) --no-print-directory $(SANITIZED) test-$*

.PHONY: test test-programs sanitized-test-programs
test-programs: $(BUILD)/gelatin $(TEST_PROGRAMS)
	@:

sanitized-test-programs:
	@$(MAKE) $(SANITIZED) test-programs

# The slowest kinds come first, so that no processor waits at the end.
LIB_TESTS := $(addprefix tests/test_,$(filter lib_%,$(TEST_NAMES)))
APP_TESTS := $(addprefix tests/test_,$(filter-out lib_%,$(TEST_NAMES)))
ALL_TESTS := $(LIB_TESTS:%=$(BUILD)/sanitize/%) $(TEST_SCRIPTS) sanitize:src/tests/test_command_line.sh \
    $(APP_TESTS:%=$(BUILD)/sanitize/%) $(LIB_TESTS:%=$(BUILD)/%) $(APP_TESTS:%=$(BUILD)/%)

test:
	@$(PACKAGES) install lib app run test
	@$(PACKAGES) offer trace
	@echo "Building the tests, plain and under ASan and UBSan"
	@$(MAKE) -s $(PARALLEL) sanitized-test-programs test-programs
	@bash src/tests/run.sh $(BUILD) $(ALL_TESTS)

# Needs no cmocka, so that it can be built with any compiler and for another processor.
$(BUILD)/obj/tests/determinism/main.o: FILE_FLAGS = -ffp-contract=off
$(BUILD)/tests/determinism: $(BUILD)/obj/tests/determinism/main.o $(LIB_TEST_SUPPORT) $(BUILD)/libgelatin.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lm $(PTHREAD) -o $@

# Needs Blender and npm, so `make test` leaves it out. MODELS names further files to export.
.PHONY: check-exports
check-exports: $(BUILD)/gelatin
	bash src/tests/interop/run.sh $< $(BUILD)/interop $(MODELS)
