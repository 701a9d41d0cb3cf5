# `make help` lists the targets. docs/testing.md says what each test runs against.

MODULES       := . examples tests tests/bridge tests/cli tests/docs/jq
VERSION        = $(shell sed -n 's/^version: //p' PulumiPolicy.yaml)
PULUMI_VERSION = $(shell cd tests/cli && go list -m -f '{{.Version}}' github.com/pulumi/pulumi/pkg/v3)
NEWEST_SDK    := v3.281.0

# These tests depend on binaries that the test cache cannot see. `make lint` vets them.
E2E := go test -C tests -count=1 -vet=off -timeout 40m

.DELETE_ON_ERROR:
.PHONY: help demo build tools test test-unit test-e2e test-race test-aws test-parsers test-install test-languages \
	test-browser test-newest-sdk test-promises lint lint-go lint-languages generate generate-packages check-generated \
	bench packages pack archives dist clean

help: ## list the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / {printf "  make %-16s %s\n", $$1, $$2}' Makefile

include tools.mk

demo: ## see the main job on the real Pulumi engine; needs only Go and make
	@echo "Compiling the demo. The first run takes a few minutes, mostly for the AWS SDK."
	@go run -C tests ./demo

build: ## build bin/plumbline and bin/pulumi-resource-plumbline
	go build -o bin/ . ./cmd/...

tools: bin/pulumi ## build bin/pulumi from the pinned source
	@:

test: test-unit test-e2e ## unit tests, then end-to-end tests; needs only Go and make

test-unit: ## the unit tests alone
	go test ./...
	go test -C examples -vet=off ./...

test-e2e: bin/pulumi ## the real CLI with the offline provider
	$(E2E) ./...

test-race: ## the analyzer under the race detector
	go test -race ./internal/engine/analyzer/...

test-aws: bin/pulumi $(MOTO) $(TEST_NODE_MODULES) ## the real upstream provider, moto and Node; needs Linux, micromamba and npm
	$(E2E) -tags aws ./aws/...

test-parsers: $(CLOUD_INIT) $(KUBELET) ## compare verdicts with the real parsers; needs micromamba and the Debian packages in .ci/run
	CLOUD_INIT_PATH='$(CURDIR)/$(CLOUD_INIT)' KUBELET='$(CURDIR)/$(KUBELET)' PATH="$$PATH:$(CURDIR)/$(dir $(KUBELET))" \
		go test -count=1 -tags parsers -run Agree -v ./policies ./internal/base/tomltext

test-install: bin/pulumi ## each way to install, outside the checkout; needs git
	$(E2E) -tags install ./install/...

test-languages: bin/pulumi packages $(TEST_NODE_MODULES) ## TypeScript and Python programs, and the Node bundle; needs micromamba and npm
	$(E2E) -tags languages ./languages/... ./cloud/...

test-browser: build $(TEST_NODE_MODULES) ## the census's page; needs npm, and chromium on PATH or in CHROMIUM
	PLUMBLINE='$(CURDIR)/bin/plumbline' CHROMIUM="$${CHROMIUM:-$$(command -v chromium)}" node --test tests/node/census.test.mjs

test-newest-sdk: bin/pulumi ## the unit tests and the transforms' engine tests on Pulumi's newest SDK; needs git
	.ci/with-sdk $(NEWEST_SDK) sh -c 'go test -vet=off ./... && $(E2E) -tags newest ./transforms/...'

test-promises: bin/pulumi ## the released API, examples and config against the work tree; needs git's history
	$(E2E) -tags promises ./promises/...

lint: lint-go lint-languages ## every linter and type checker; needs micromamba and npm

lint-go: $(GOLANGCI_LINT)
	@status=0; for module in $(MODULES); do \
		echo "lint $$module"; \
		(cd $$module && '$(CURDIR)/$(GOLANGCI_LINT)' run --allow-parallel-runners ./...) || status=1; \
	done; exit $$status

lint-languages: $(ACTIONLINT) $(PYTHON) $(SDK_NODE_MODULES) generate-packages
	PATH="$$PATH:$(CURDIR)/$(dir $(ACTIONLINT))" actionlint
	$(dir $(ACTIONLINT))shellcheck .ci/* action/*.sh
	sdk/node_modules/.bin/eslint --config sdk/eslint.config.mjs .
	sdk/node_modules/.bin/tsc --project sdk
	sdk/node_modules/.bin/tsc --project sdk/build/nodejs --noEmit
	$(PYTHON) -m ruff check --no-cache --config sdk/ruff.toml .
	$(PYTHON) -m mypy --config-file sdk/mypy.ini

generate: $(BOTOCORE) generate-packages ## regenerate the tables, the reference pages and the packages' sources; needs npm and micromamba
	BOTOCORE_DATA='$(CURDIR)/$(BOTOCORE)' go generate ./...

generate-packages:
	go run ./internal/dev/gen/schema '$(VERSION)' | go run -C tests/cli ./gensdk '$(CURDIR)/sdk'

check-generated: generate ## fail if generating leaves the work tree different from the commit
	@changed=$$(git status --porcelain) && test -z "$$changed" || \
		{ echo "Generated files are stale. Run make generate and commit:"; echo "$$changed"; exit 1; }

bench: bin/pulumi $(TEST_NODE_MODULES) ## measure the figures of docs/performance.md; BENCH="audit start" picks some
	go run -C tests ./bench $(BENCH)

packages: generate-packages $(PYTHON) $(SDK_NODE_MODULES) ## the npm tarball and the wheel, in sdk/build; needs npm and micromamba
	rm -f sdk/build/*.tgz sdk/build/*.whl
	sdk/node_modules/.bin/tsc --project sdk/build/nodejs
	cd sdk/build/nodejs && cp package.json README.md LICENSE bin/ && npm pack --silent --pack-destination .. ./bin
	$(PYTHON) -m pip wheel --quiet --no-deps --no-build-isolation --no-index --wheel-dir sdk/build sdk/build/python

pack: ## the bundle for `pulumi policy publish`, in dist/pack; PLATFORMS="linux/amd64" picks some
	go run ./internal/dev/release -version '$(VERSION)' -out dist -pack-only $(PLATFORMS)

archives: ## the release's archives and checksums, in dist/; needs only Go
	go run ./internal/dev/release -version '$(VERSION)' -out dist $(PLATFORMS)

dist: packages ## a whole release, in dist/
	rm -rf dist && mkdir dist && cp sdk/build/*.tgz sdk/build/*.whl dist/
	$(MAKE) archives

clean: ## remove what the other targets built or installed
	rm -rf bin dist .tools sdk/build sdk/node_modules tests/node/node_modules
