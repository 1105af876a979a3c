# Each target makes the environment that it needs. Choose the interpreter with PYTHON=...
#
# .venv runs this folder's source, interpreted, so an edit needs no build.
# .venv-compiled holds a wheel, which is packed again after any edit. build/cache keeps what was
# compiled for it. No binary ever lies beside the source, where it would hide an edit.

ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := Scripts
else
PYTHON ?= python3
BIN := bin
endif

DEV := .venv/$(BIN)
FAST := .venv-compiled/$(BIN)
PIP := -m pip --quiet --disable-pip-version-check
WHEEL = $$(echo build/wheel/*.whl)
INSTALL_LISTED = $(FAST)/python -c "import tomllib; \
	print(*tomllib.load(open('pyproject.toml', 'rb'))$(1), sep='\n')" >$@.txt && \
	$(FAST)/python $(PIP) install --requirement $@.txt
BACKEND = $(FAST)/python -c "from setuptools import build_meta; \
	build_meta.$(1)('$(2)', {'--global-option': ['--quiet']})"
PYTEST := -P -m pytest -n auto --dist loadfile
export BBZ_BUILD_CACHE ?= $(CURDIR)/build/cache

# The stamp's name is a digest of the source, so that it also follows deleted and restored files.
DIGEST := $(shell $(PYTHON) -c "import hashlib, pathlib; \
	files = [p for p in pathlib.Path('battleboardz').rglob('*.*') if '__pycache__' not in p.parts]; \
	files += pathlib.Path('engine_build').glob('*.*'); \
	files += map(pathlib.Path, ['setup.py', 'pyproject.toml']); \
	print(hashlib.sha256(repr([(p.parts, p.read_bytes()) for p in sorted(files)]).encode()).hexdigest())")
BUILT := .venv-compiled/built-$(DIGEST)

.PHONY: run install wheel dist test test-compiled test-release lint bench clean

run: $(BUILT)
	$(FAST)/bbz tournament $(ARGS)

install: $(BUILT)
	@echo "bbz is in $(FAST)"

# A source archive, and a wheel for this platform and this minor version of Python.
dist: export BBZ_COMPILE := 1
dist: wheel
	@rm -rf dist
	@$(call BACKEND,build_sdist,dist)
ifeq ($(shell $(PYTHON) -c "import sys; print(sys.platform)"),linux)
	@$(FAST)/python $(PIP) install auditwheel patchelf
	PATH="$(CURDIR)/$(FAST):$$PATH" auditwheel repair --wheel-dir dist "$(WHEEL)"
else
	cp "$(WHEEL)" dist
endif
	@ls dist/*

test: .venv/ready
	@$(DEV)/python -m compileall -q battleboardz
	$(DEV)/python $(PYTEST) -m "not slow" $(ARGS)

test-compiled: .venv-compiled/with-test
	$(FAST)/python $(PYTEST) --ignore=tests/release $(ARGS)

test-release: .venv-compiled/with-test
	$(FAST)/python $(PYTEST) --dist load tests/release $(ARGS)

lint: .venv/ready
	$(DEV)/ruff check .
	$(DEV)/ruff format --check .
	$(DEV)/mypy --strict
	$(DEV)/lint-imports

bench: .venv-compiled/with-bench
	$(FAST)/python benchmarks $(ARGS)

clean:
	rm -rf .venv .venv-compiled .venv-release build dist *.egg-info .*_cache

.venv/made .venv-compiled/made:
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'Python 3.11 or later is needed: make PYTHON=...')"
	$(PYTHON) -m venv $(@D)
	@touch $@

.venv/ready: .venv/made pyproject.toml
	$(DEV)/python $(PIP) install --editable ".[test,lint]"
	@touch $@

# pip's own way to build would install mypy anew each time, and hide the progress.
.venv-compiled/tools: .venv-compiled/made pyproject.toml
	@echo "Installing the build's tools."
	@$(call INSTALL_LISTED,['build-system']['requires']) --no-compile
	@touch $@

.venv-compiled/dependencies: .venv-compiled/tools
	@$(call INSTALL_LISTED,['project']['dependencies'])
	@touch $@

wheel: .venv-compiled/tools
	@rm -rf build/wheel *.egg-info
	@$(call BACKEND,build_wheel,build/wheel)

# The dependencies are installed while the engine is translated, which takes one core.
$(BUILT): .venv-compiled/tools
	@rm -f .venv-compiled/built-*
	@$(MAKE) --no-print-directory -j2 wheel .venv-compiled/dependencies
	@$(FAST)/python $(PIP) install --force-reinstall --no-deps "$(WHEEL)"
	@touch $@

.venv-compiled/with-%: $(BUILT)
	$(FAST)/python $(PIP) install "$(WHEEL)[$*]"
	@touch $@
