# Installers, into dist/. docs/installing.md describes each target.
BUILD_INSTALLERS = $(PYTHON) packaging/build.py
TEST_INSTALLERS = $(PYTHON) -m pytest -q packaging/tests $(ARGS)

.PHONY: installers deb tarball windows dmg workflow-check
.PHONY: test-installers test-deb test-tarball test-windows test-minimal

installers: setup
	$(BUILD_INSTALLERS)

deb tarball windows dmg: setup
	$(BUILD_INSTALLERS) $@

# These test what is in dist/, and build nothing.
test-installers: test-setup
	$(TEST_INSTALLERS)

test-deb test-tarball test-windows test-minimal: test-setup
	$(TEST_INSTALLERS) -m $(@:test-%=%)

workflow-check:
	@command -v micromamba >/dev/null || { echo "Missing: micromamba, which fetches actionlint." >&2; exit 1; }
	test -d build/actionlint || micromamba create -y -q -p $(CURDIR)/build/actionlint -c conda-forge actionlint shellcheck
	PATH="$(CURDIR)/build/actionlint/bin:$$PATH" actionlint
