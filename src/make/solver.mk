# The solver's benchmark uses the tests' scenes.
$(BUILD)/bench/bench_solver: $(BUILD)/obj/tests/support/lib_scenes.o
