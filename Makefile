# Every target sets up .venv first, if it must. Python 3.11 or later, git and make are all that they need.
PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: gate test tour lint docs benchmark

gate: .venv/.ready  ## gate this repository on its own checks and done items
	.venv/bin/aunx gate

test: .venv/.ready
	.venv/bin/pytest tests -n auto --dist worksteal

tour: .venv/.ready  ## a blocked commit, a proven fix and a gate, in a scratch repository
	sh examples/tour.sh

lint: .venv/.ready
	.venv/bin/aunx checks run

docs: .venv/.ready  ## the command reference and the picture, from real output
	.venv/bin/python -m tests.reference > docs/commands.md
	.venv/bin/python -m tests.picture > docs/blocked.svg

benchmark: .venv/.ready
	.venv/bin/python -m benchmarks

.venv/.ready: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet "pip>=25.1"
	.venv/bin/python -m pip install --quiet --editable . --group dev
	touch $@
