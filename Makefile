# Each target installs what it needs, into .venv, client_sdk/web/node_modules and build.
# Any recent Python installs uv, and uv provides the interpreter that .python-version names.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
CLIENT_VENV := build/client-venv
CLIENT_PYTHON_VERSION := 3.15
WEB := client_sdk/web
NODE_MODULES := $(WEB)/node_modules/.package-lock.json
NODE_VERSION := 26
export TEST_TOOLS ?= build/tools
export PATH := $(abspath build/node/bin):$(PATH)
# Many images set this, and each process that a test starts would then compile the source again.
unexport PYTHONDONTWRITEBYTECODE
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)

# A program that is already on the PATH is used. Otherwise a rule below installs it.
UV := $(or $(shell command -v uv),build/uv/bin/uv)
MICROMAMBA := $(or $(shell command -v micromamba),build/micromamba/bin/micromamba)
NODE := $(or $(shell node -e 'if (parseInt(process.versions.node) >= $(NODE_VERSION)) console.log(process.execPath)' \
	2>/dev/null),build/node/bin/node)

# $(call require_command,COMMAND,PACKAGES) installs Debian's packages if the command is missing.
require_command = command -v $(1) >/dev/null || { echo "$(1) is missing; installing $(2)"; \
	$(SUDO) apt-get update -qq && $(SUDO) apt-get install -y -qq --no-install-recommends $(2); }

.PHONY: demo test test-client test-full lint web bench bench-cluster browser gstreamer blender tools package
.NOTPARALLEL:

demo: $(VENV)/.base
	$(BIN)/egocast demo

test: $(VENV)/.dev $(NODE_MODULES) browser gstreamer tools test-client
	npm --prefix $(WEB) test
	$(BIN)/pytest --numprocesses 2 --dist loadfile --durations 15

# The Python SDK alone, on the newest Python.
test-client: $(CLIENT_VENV)/.installed
	$(CLIENT_VENV)/bin/pytest --quiet tests/unit/sdk

test-full: test $(VENV)/.smpl blender
	$(BIN)/pytest -m slow

lint: $(VENV)/.dev $(NODE_MODULES)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm --prefix $(WEB) run check

# Regenerates the pages that the server ships.
web: $(NODE_MODULES)
	npm --prefix $(WEB) run build

# Writes the TypeScript SDK's npm package into dist.
package: $(NODE_MODULES)
	mkdir -p dist
	cd $(WEB) && npm pack --pack-destination $(CURDIR)/dist

# Measures egocast beside a baseline service. `make bench ONLY=memory` runs one measure; docs/performance.md lists them.
bench: $(VENV)/.dev tools
	PYTHONPATH=tests $(BIN)/python -m benchmarks $(ONLY)

bench-cluster: $(VENV)/.base tools
	PYTHONPATH=tests $(BIN)/python -m benchmarks.scenarios.cluster

browser:
	@$(call require_command,"$(or $(CHROMIUM),chromium)",chromium fonts-dejavu-core)
	@$(call require_command,espeak-ng,espeak-ng)

# The C SDK's build and runtime dependencies.
C_SDK_PACKAGES := cmake gcc libc6-dev pkg-config libcurl4-openssl-dev libjson-glib-dev libmsgpack-dev libopenxr-dev \
	libgstreamer-plugins-bad1.0-dev libgstreamer-plugins-base1.0-dev libnice-dev gstreamer1.0-nice gstreamer1.0-tools \
	$(addprefix gstreamer1.0-plugins-,base good bad ugly)
gstreamer:
	@dpkg -s $(C_SDK_PACKAGES) >/dev/null 2>&1 || { echo "installing the C SDK's dependencies"; \
	$(SUDO) apt-get update -qq && $(SUDO) apt-get install -y -qq --no-install-recommends $(C_SDK_PACKAGES); }

blender:
	@$(call require_command,blender,blender python3-numpy)

# The programs that the tests run. Debian 12's FFmpeg is too old for WHIP.
FROM_CONDA := $(addprefix $(TEST_TOOLS)/bin/,mediamtx caddy docker-compose)
FROM_DEBIAN := $(addprefix $(TEST_TOOLS)/bin/,nats-server prometheus promtool turnserver)
tools: $(FROM_CONDA) $(FROM_DEBIAN) $(TEST_TOOLS)/bin/dockerfile-utils

$(FROM_CONDA) &: | $(MICROMAMBA)
	$(MICROMAMBA) $(if $(wildcard $(TEST_TOOLS)/conda-meta),install,create) --yes --quiet \
		--prefix $(abspath $(TEST_TOOLS)) --channel conda-forge "ffmpeg>=9" $(notdir $(FROM_CONDA))

# Debian's servers are unpacked, since installing them would start them.
$(FROM_DEBIAN): PACKAGE = $(subst promtool,prometheus,$(subst turnserver,coturn,$(@F)))
$(FROM_DEBIAN): | $(FROM_CONDA)
	$(SUDO) apt-get update -qq
	mkdir -p $(TEST_TOOLS)/debian
	cd $(TEST_TOOLS)/debian && rm -f $(PACKAGE)_*.deb && apt-get download -qq $(PACKAGE) && dpkg -x $(PACKAGE)_*.deb .
	$(SUDO) apt-get satisfy -y -qq --no-install-recommends "$$(dpkg -f $(TEST_TOOLS)/debian/$(PACKAGE)_*.deb Depends)"
	cp $(TEST_TOOLS)/debian/usr/*bin/$(@F) $@

$(TEST_TOOLS)/bin/dockerfile-utils: | $(FROM_CONDA) $(NODE_MODULES)
	npm install --global --ignore-scripts --prefix $(TEST_TOOLS) dockerfile-utils

# Runs outside the checkout, where pyenv would take .python-version to mean an interpreter that may be missing.
build/uv/bin/uv:
	cd / && $(PYTHON) -m venv $(abspath build/uv)
	build/uv/bin/pip install --quiet uv

build/micromamba/bin/micromamba: | $(UV)
	$(UV) run --quiet --no-project --with py-rattler scripts/install_micromamba.py $(abspath build/micromamba)

build/node/bin/node: | $(MICROMAMBA)
	$(MICROMAMBA) create --yes --quiet --prefix $(abspath build/node) --channel conda-forge "nodejs=$(NODE_VERSION)"

$(VENV)/.created: .python-version | $(UV)
	$(UV) venv --quiet --clear $(VENV)
	@touch $@

$(VENV)/.base: EXTRAS :=
$(VENV)/.dev: EXTRAS := [train,dev,rtx]
$(VENV)/.smpl: EXTRAS := [train,dev,smpl]
$(VENV)/.base $(VENV)/.dev $(VENV)/.smpl: pyproject.toml $(VENV)/.created | $(UV)
	$(UV) pip install --quiet --python $(VENV) --editable ".$(EXTRAS)"
	@touch $@

$(CLIENT_VENV)/.installed: client_sdk/python/pyproject.toml | $(UV)
	$(UV) venv --quiet --clear --python $(CLIENT_PYTHON_VERSION) $(CLIENT_VENV)
	$(UV) pip install --quiet --python $(CLIENT_VENV) --editable "client_sdk/python[test]"
	@touch $@

$(NODE_MODULES): $(WEB)/package-lock.json | $(NODE)
	npm --prefix $(WEB) ci --ignore-scripts
