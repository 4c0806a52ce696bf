# Plain `make` names missing packages before it compiles anything; `make run` installs them.
PACKAGES = CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' FONT='$(FONT)' bash src/make/packages.sh

# A second make sees what has just been installed, and uses every processor unless -j has said otherwise.
PARALLEL = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

$(BUILD)/checked/lib $(BUILD)/checked/app: $(BUILD)/checked/%:
	@$(PACKAGES) check lib $*
	@mkdir -p $(@D) && touch $@

$(LIB_OBJECTS): | $(BUILD)/checked/$(if $(filter all install deb,$(or $(MAKECMDGOALS),all)),app,lib)
$(APP_OBJECTS) $(BUILD)/obj/app/main.o $(BUILD)/embedded.c: | $(BUILD)/checked/app

.PHONY: run
run:
	@$(PACKAGES) install lib app run
	@$(PACKAGES) offer trace
	@echo "Building Gelatin"
	@$(MAKE) -s $(PARALLEL) all
	@if [ -n "$$DISPLAY" ]; then \
	    $(BUILD)/gelatin $(ARGS); \
	else \
	    echo "There is no display, so here is a short recording instead of a window." && \
	    $(BUILD)/gelatin --duration 3 --resolution 640x360 -o $(BUILD)/demo.gif $(ARGS) && \
	    echo "Recorded $(abspath $(BUILD))/demo.gif"; \
	fi
