# `make check-portable` builds the library for Windows and WebAssembly, and runs it under wine and node.
$(BUILD)/tests/survey: $(BUILD)/obj/tests/portable/survey.o $(BUILD)/$(if $(WINDOWS),gelatin.dll,libgelatin.a)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lm $(PTHREAD) -o $@

FOR_WINDOWS := CC=x86_64-w64-mingw32-gcc AR=x86_64-w64-mingw32-ar
# The programs see the real file system, and `main` runs on a worker, so that it may wait for other threads.
# Debian's Emscripten needs Debian's node modules, which only Debian's own node finds unaided.
FOR_NODE := CC=emcc AR=emar NODE_PATH=/usr/share/nodejs \
    LDFLAGS='-sNODERAWFS -sPROXY_TO_PTHREAD -sEXIT_RUNTIME -sINITIAL_MEMORY=512MB'
# port FOLDER SETTINGS
port = $(MAKE) -s $(PARALLEL) BUILD=$(BUILD)/$1 CFLAGS='-O2 -Werror' $2 lib $(BUILD)/$1/tests/survey \
    $(BUILD)/$1/tests/determinism

.PHONY: check-portable
check-portable:
	@$(PACKAGES) install lib ports
	@echo "Building the library for this system, Windows and WebAssembly"
	@$(MAKE) -s $(PARALLEL) $(BUILD)/tests/survey
	@+$(call port,windows,$(FOR_WINDOWS))
	@+$(call port,wasm,$(FOR_NODE))
	@bash src/tests/portable/run.sh $(BUILD)
