# The solver's benchmark uses the tests' scenes.
$(BUILD)/bench/bench_solver: $(BUILD)/obj/tests/support/lib_scenes.o

# The scenes behind the pinned hash must be the same bits everywhere, as the library is.
$(BUILD)/obj/tests/support/lib_scenes.o $(BUILD)/obj/tests/support/lib_tour.o: FILE_FLAGS += -ffp-contract=off
