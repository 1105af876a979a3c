# Each target makes the environment that it needs. Choose the interpreter with PYTHON=...
#
# .venv runs this folder's source, interpreted, so an edit needs no build.
# .venv-compiled holds a wheel, which is built again after any edit. No binary ever lies beside the
# source, where it would hide one.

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
WHEEL = $$(echo dist/*.whl)
PYTEST := -P -m pytest -n auto --dist loadfile

# The stamp's name is a digest of the source, so that it also follows deleted and restored files.
DIGEST := $(shell $(PYTHON) -c "import hashlib, pathlib; \
	files = [p for p in pathlib.Path('battleboardz').rglob('*.*') if p.suffix != '.pyc']; \
	files += map(pathlib.Path, ['setup.py', 'pyproject.toml']); \
	print(hashlib.sha256(repr([(p.parts, p.read_bytes()) for p in sorted(files)]).encode()).hexdigest())")
BUILT := .venv-compiled/built-$(DIGEST)

.PHONY: run install test test-compiled test-release lint bench clean

run: $(BUILT)
	$(FAST)/bbz tournament $(ARGS)

install: $(BUILT)
	@echo "bbz is in $(FAST)"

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
	rm -rf .venv .venv-compiled dist *.egg-info .*_cache

.venv/made .venv-compiled/made:
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'Python 3.11 or later is needed: make PYTHON=...')"
	$(PYTHON) -m venv $(@D)
	@touch $@

.venv/ready: .venv/made pyproject.toml
	$(DEV)/python $(PIP) install --editable ".[test,lint]"
	@touch $@

$(BUILT): .venv-compiled/made
	@echo "Compiling the engine, which takes a few minutes."
	@rm -rf dist .venv-compiled/built-*
	$(FAST)/python $(PIP) wheel --no-deps --wheel-dir dist .
	@$(FAST)/python $(PIP) install --force-reinstall --no-deps "$(WHEEL)"
	@$(FAST)/python $(PIP) install "$(WHEEL)"
	@touch $@

.venv-compiled/with-%: $(BUILT)
	$(FAST)/python $(PIP) install "$(WHEEL)[$*]"
	@touch $@
