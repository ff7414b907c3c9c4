BIN := .venv/bin
C_SOURCES = $(shell git ls-files -co --exclude-standard '*.c' '*.h')

.PHONY: lint
lint:
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/clang-format --dry-run --Werror $(C_SOURCES)
	$(BIN)/python -c 'from importlinter.cli import lint_imports_command as c; c()' --no-logo
	rm -rf build/typing/isoproof && mkdir -p build/typing/isoproof
	cd build/typing/isoproof && touch __init__.py && \
	    ln -s ../../../sage/[a-z]* ../../../gen ../../../cli ../../../ctests .
	cd build/typing && ../../$(BIN)/python -m mypy --config-file ../../pyproject.toml -p isoproof
