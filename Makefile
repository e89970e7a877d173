.DEFAULT_GOAL := help
.PHONY: help tables figures all test test-lowest run notebook reproduce lab bench lock clean
.NOTPARALLEL:
.PRECIOUS: .venv/has-%

# Use PYTHON if it is given, or else the active conda environment if it has cliquekit, or else .venv.
PYTHON := $(shell ls -d "$$CONDA_PREFIX"/lib/python3*/site-packages/cliquekit-* >/dev/null 2>&1 \
	&& [ -n "$$CONDA_PREFIX" ] && echo "$$CONDA_PREFIX/bin/python")
ifeq ($(PYTHON),)
override PYTHON := .venv/bin/python
with = .venv/has-$(1)
endif
export PYTHONPATH := $(CURDIR)/lib

# These reach the runner through the environment, so neither make nor the shell reads them as code.
override NB := $(value NB)
override PARAMS := $(value PARAMS)
export NB PARAMS
MAKEOVERRIDES =

RUN := "$(PYTHON)" -m cliquekit.compendium.runner
NOTEBOOKS := $(filter-out 00_overview,$(basename $(notdir $(sort $(wildcard notebooks/*.ipynb)))))

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' Makefile | awk -F'|' '{printf "make %-12s %s\n", $$1, $$2}'

# The overview comes last, since it gathers the others' verdicts.
tables: $(call with,notebooks) ## Run the notebooks that yield the papers' tables
	@$(RUN) --publish datasets clique_profiles other_classifiers karate football overview

figures: $(call with,notebooks) ## Run the notebooks that yield the papers' figures
	@$(RUN) --publish clustering_series clique_graphs karate football grid overview

all: $(call with,notebooks) ## Run every notebook
	@$(RUN) --publish $(NOTEBOOKS) overview

reproduce: $(call with,notebooks) ## Run every notebook from the raw data, using no stored result (hours)
	@CLIQUEKIT_REPRODUCE=1 $(RUN) --publish $(NOTEBOOKS) overview
	@rm -rf build/reproduce

run: $(call with,notebooks) ## NB=karate PARAMS="k=4 resolution=0.5": run one notebook into build/, with an HTML report
	@$(RUN) --parameters="$$PARAMS" -- "$$NB"

notebook: $(call with,notebooks) ## NB=karate: run one notebook in place, and publish its figures and tables
	@$(RUN) --publish $${PARAMS:+"--parameters=$$PARAMS"} -- "$$NB"

lab: $(call with,notebooks) ## Open the notebooks in JupyterLab
	JUPYTER_PREFER_ENV_PATH=1 "$(PYTHON)" -m jupyterlab --LabApp.default_url=/lab/tree/notebooks/00_overview.ipynb

test: $(call with,dev) ## Check lint and types, and run the tests
	"$(PYTHON)" -m ruff check .
	"$(PYTHON)" -m ruff format --check .
	"$(PYTHON)" -m mypy
	"$(PYTHON)" -m pytest

test-lowest: ## Run the tests on the oldest versions that pyproject.toml allows (needs uv)
	uv venv --quiet --allow-existing --python 3.11 build/lowest
	uv pip install --quiet --python build/lowest --resolution lowest-direct --editable ".[dev]"
	NUMBA_CACHE_DIR="$$PWD/build/lowest/kernels" build/lowest/bin/python -m pytest $(TESTS)

bench: $(call with,bench) ## Time cliquekit beside other libraries
	$(if $(call with,bench),,"$(PYTHON)" -m pip install --quiet -c constraints.txt -e ".[bench]")
	"$(PYTHON)" benchmarks/run.py

lock: ## Pin the dependencies of pyproject.toml in constraints.txt (needs uv)
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --no-header --no-annotate \
		--quiet --output-file constraints.txt

clean: ## Remove build/ and caches, but keep .venv, downloads and slow results
	[ ! -d build ] || find build -mindepth 1 -maxdepth 1 ! -name store ! -name reproduce -exec rm -rf {} +
	rm -rf dist .mypy_cache .pytest_cache .ruff_cache

# Every extra named here includes that of the notebooks, so they need no second install.
.venv/has-%: constraints.txt
	@.venv/bin/python -m pip --version >/dev/null 2>&1 || { \
		python3 -c 'import sys; sys.exit(sys.version_info < (3, 11) and "python3 must be 3.11 or later.")' \
		&& python3 -m venv .venv; }
	@echo "Installing cliquekit[$*] into .venv; this takes a few minutes, once."
	@.venv/bin/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[$*]"
	@touch $@ .venv/has-notebooks
