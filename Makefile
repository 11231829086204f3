PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
CORPUS ?= examples/sample-act.txt
FORMATS ?=
DATA ?= ../shared/data
OPTIONS ?=
PROCESSES ?= auto
PEERS ?= build/peers
GECKODRIVER ?= build/geckodriver
FLINK_VERSION ?= 1.20
BEAM_VERSION ?= 2.79.0
PRISM ?= build/prism-$(BEAM_VERSION)/prism
FLINK_SERVER = beam-runners-flink-$(FLINK_VERSION)-job-server
FLINK_JAR ?= build/flink/$(FLINK_SERVER)-$(BEAM_VERSION).jar

.PHONY: run test test-lowest test-browser browsers test-cloud test-prism test-flink flink-jar lint lint-page bench bench-extractors bench-scale bench-features quality quality-model clean

run: $(VENV)/.product
	$(BIN)/supergram extract examples/sample-act.txt -o out
	$(BIN)/supergram show out

test: $(VENV)/.dev
	$(BIN)/python -m supergram.precompile
	$(BIN)/pytest -q --numprocesses $(PROCESSES)

# With each library of requirements.txt at exactly its lower bound. Use the oldest Python that setup.py allows.
test-lowest: $(VENV)-lowest/.installed
	NUMBA_CACHE_DIR=$(abspath $(VENV)-lowest)/kernels $(MAKE) VENV=$(VENV)-lowest --assume-old=$(VENV)-lowest/.dev test

$(VENV)-lowest/.installed: setup.py requirements.txt
	$(PYTHON) -m venv --clear $(VENV)-lowest
	sed -E 's/>=([^,]*).*/==\1/' requirements.txt > $(VENV)-lowest/bounds.txt
	$(VENV)-lowest/bin/pip install --quiet --constraint $(VENV)-lowest/bounds.txt --editable ".[test]"
	touch $@

# Needs Chromium, Firefox, chromedriver and geckodriver on PATH, or `make browsers` first.
test-browser: $(VENV)/.browser
	PATH="$$PATH:$(abspath $(GECKODRIVER))/bin" $(BIN)/pytest -q tests/browser

# Installs those that are missing, on Debian. Needs micromamba, since Debian has no geckodriver.
browsers: APT = $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive apt-get -qq
browsers:
	command -v chromium && command -v chromedriver && command -v firefox-esr || { $(APT) update && \
		$(APT) install -y --no-install-recommends chromium chromium-driver firefox-esr fonts-dejavu-core; }
	command -v geckodriver || test -x $(GECKODRIVER)/bin/geckodriver || micromamba create --yes --quiet \
		--prefix $(abspath $(GECKODRIVER)) --override-channels --channel conda-forge "geckodriver>=0.37"

# Needs Go 1.26, unless PRISM names the program. SUPERGRAM_FULL=1 adds a real corpus.
test-prism: $(VENV)/.dev $(PRISM)
	PRISM="$(PRISM)" $(BIN)/pytest -q tests/cluster -k "not flink"

build/prism-%/prism:
	GOBIN="$(abspath $(@D))" go install github.com/apache/beam/sdks/v2/go/cmd/prism@v$*

# The same tests. Needs Java, and Maven unless FLINK_JAR names a job server.
test-flink: $(VENV)/.dev flink-jar
	FLINK_JAR="$(FLINK_JAR)" $(BIN)/pytest -q tests/cluster -k "not prism"

flink-jar:
	test -f "$(FLINK_JAR)" || mvn --batch-mode --quiet dependency:copy -DoutputDirectory=build/flink \
		-Dartifact=org.apache.beam:$(FLINK_SERVER):$(BEAM_VERSION)

# In an environment of its own, since the cloud clients slow every import of Beam.
test-cloud: $(VENV)-cloud/.installed
	$(VENV)-cloud/bin/pytest -q tests/cloud

# pip takes minutes over these clients, but is still there for an index that only it is set up for.
$(VENV)-cloud/.installed: setup.py requirements.txt
	$(PYTHON) -m venv $(VENV)-cloud
	$(VENV)-cloud/bin/pip install --quiet uv
	$(VENV)-cloud/bin/uv pip install --quiet --python $(VENV)-cloud/bin/python --editable ".[cloud-test]" \
		|| $(VENV)-cloud/bin/pip install --quiet --editable ".[cloud-test]"
	touch $@

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs Node.js 20.19 or later.
lint-page: node_modules/.package-lock.json
	node_modules/.bin/eslint --max-warnings 0 .

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund

bench: $(VENV)/.bench
	$(BIN)/python -m benchmarks.speed $(CORPUS)
	$(BIN)/python -m benchmarks.updates $(CORPUS)
	$(BIN)/python -m benchmarks.startup
	$(BIN)/python -m benchmarks.readers $(FORMATS)
	if test -d "$(DATA)"; then $(MAKE) bench-features; fi

# Needs micromamba, since JATE's spaCy model is on conda-forge and not on PyPI.
bench-extractors: $(VENV)/.product $(PEERS)/.installed
	$(BIN)/python -m benchmarks.extractors $(DATA) --peer-python $(PEERS)/bin/python --quality $(OPTIONS)

$(PEERS)/.installed:
	micromamba create --yes --quiet --prefix $(abspath $(PEERS)) --override-channels --channel conda-forge \
		python=3.12 pip spacy spacy-model-en_core_web_sm
	$(PEERS)/bin/pip install --quiet jate==3.3.0 yake==0.7.3
	touch $@

bench-features: $(VENV)/.bench
	$(BIN)/python -m supergram.precompile
	$(BIN)/python -m benchmarks.features $(DATA) $(OPTIONS)
	$(BIN)/python -m benchmarks.bilingual_speed $(DATA)
	$(BIN)/python -m benchmarks.checking_speed $(DATA)

bench-scale: $(VENV)/.product
	$(BIN)/python -m benchmarks.scale

# Needs Node.js, to run the review page's ranking. Its last step installs PyTorch and downloads three models.
quality: $(VENV)/.product
	$(BIN)/python -m benchmarks.quality $(DATA)
	$(BIN)/python -m benchmarks.tuning $(DATA)
	$(BIN)/python -m benchmarks.long_terms $(DATA)/bilingual
	$(BIN)/python -m benchmarks.abbreviations $(DATA)/ab3p
	$(BIN)/python -m benchmarks.definitions $(DATA)/canada
	$(BIN)/python -m benchmarks.national $(DATA)/national
	$(BIN)/python -m benchmarks.eu_languages $(DATA)
	$(BIN)/python -m benchmarks.languages $(DATA)
	$(BIN)/python -m benchmarks.bilingual $(DATA)
	$(BIN)/python -m benchmarks.checking $(DATA)
	$(BIN)/python -m benchmarks.ripper $(DATA)/acter
	$(BIN)/python -m benchmarks.review_learning $(DATA)/acter
	$(MAKE) quality-model

quality-model: $(VENV)/.model
	$(BIN)/python -m benchmarks.meaning $(DATA)/acter

clean:
	rm -rf $(VENV) $(VENV)-cloud $(VENV)-lowest out build dist node_modules *.egg-info

$(VENV)/.product: setup.py requirements.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

# One stamp for each extra of setup.py.
$(VENV)/.%: $(VENV)/.product
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
