# `make help` lists the targets. docs/testing.md says what each test runs against.

MODULES       := . examples tests tests/bridge
VERSION        = $(shell sed -n 's/^version: //p' PulumiPolicy.yaml)
PULUMI_VERSION = $(shell cd tests/cli && go list -m -f '{{.Version}}' github.com/pulumi/pulumi/pkg/v3)
NEWEST_SDK    := v3.281.0

AWS_PACKAGES  := terraform-provider-aws=6.46.0 moto=5.1.22 flask flask-cors
LINT_PACKAGES := golangci-lint=2.12.2
CONDA_INSTALL := micromamba create --yes --quiet --channel conda-forge --prefix

GOLANGCI_LINT := .tools/lint/bin/golangci-lint
ACTIONLINT    := .tools/actionlint/bin/actionlint
MOTO          := .tools/aws/bin/moto_server
CLOUD_INIT    := .tools/cloud-init/usr/lib/python3/dist-packages
NODE_MODULES  := tests/node/node_modules/.package-lock.json

# These tests depend on binaries that the test cache cannot see. `make lint` vets them.
E2E := go test -C tests -count=1 -vet=off -timeout 40m

.DELETE_ON_ERROR:
.PHONY: help demo build tools test test-unit test-e2e test-race test-aws test-cloud-init test-install \
	test-newest-sdk test-promises lint generate check-generated bench dist clean

help: ## list the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / {printf "  make %-16s %s\n", $$1, $$2}' Makefile

demo: ## see the main job on the real Pulumi engine; needs only Go and make
	@echo "Compiling the demo. The first run takes a few minutes, mostly for the AWS SDK."
	@go run -C tests ./demo

build: ## build bin/plumbline
	go build -o bin/plumbline .

tools: bin/pulumi ## build bin/pulumi from the pinned source
	@:

bin/pulumi: tests/cli/go.mod tests/cli/go.sum
	@echo "Building the Pulumi CLI $(PULUMI_VERSION) into $@, once. This takes about 6 minutes on two cores."
	@go build -C tests/cli -o ../../$@ \
		-ldflags '-s -w -X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=$(PULUMI_VERSION)' \
		github.com/pulumi/pulumi/pkg/v3/cmd/pulumi
	@touch $@

test: test-unit test-e2e ## unit tests, then end-to-end tests; needs only Go and make

test-unit: ## the unit tests alone
	go test ./...
	go test -C examples -vet=off ./...

test-e2e: bin/pulumi ## the real CLI with the offline provider
	$(E2E) ./...

test-race: ## the analyzer under the race detector
	go test -race ./internal/engine/analyzer/...

test-aws: bin/pulumi $(MOTO) $(NODE_MODULES) ## the real upstream provider, moto and Node; needs Linux, micromamba and npm
	$(E2E) -tags aws ./aws/...

test-cloud-init: $(CLOUD_INIT) ## compare verdicts with cloud-init's parser; needs the Debian packages in .ci/run
	CLOUD_INIT_PATH='$(CURDIR)/$(CLOUD_INIT)' go test -count=1 -tags cloudinit ./policies/...

test-install: bin/pulumi ## each way to install, outside the checkout; needs git
	$(E2E) -tags install ./install/...

test-newest-sdk: bin/pulumi ## the unit tests and the transforms' engine tests on Pulumi's newest SDK; needs git
	.ci/with-sdk $(NEWEST_SDK) sh -c 'go test -vet=off ./... && $(E2E) ./transforms/...'

test-promises: bin/pulumi ## the released API, examples and config against the work tree; needs git's history
	$(E2E) -tags promises ./promises/...

lint: $(GOLANGCI_LINT) $(ACTIONLINT) ## go vet and golangci-lint on every module, and actionlint
	$(ACTIONLINT)
	@status=0; for module in $(MODULES); do \
		echo "lint $$module"; \
		go vet -C $$module -tags aws,cloudinit,install,promises ./... || status=1; \
		(cd $$module && '$(CURDIR)/$(GOLANGCI_LINT)' run --allow-parallel-runners ./...) || status=1; \
	done; exit $$status

generate: ## regenerate the catalogue and the reference pages; needs npm
	go generate ./...

check-generated: generate ## fail if generating leaves the work tree different from the commit
	@changed=$$(git status --porcelain) && test -z "$$changed" || \
		{ echo "Generated files are stale. Run make generate and commit:"; echo "$$changed"; exit 1; }

bench: bin/pulumi $(NODE_MODULES) ## measure the figures of docs/performance.md; BENCH="audit start" picks some
	go run -C tests ./bench $(BENCH)

dist: ## release archives and checksums in dist/; PLATFORMS="linux/amd64" picks some
	go run ./internal/dev/release -version '$(VERSION)' -out dist $(PLATFORMS)

clean: ## remove what the other targets built or installed
	rm -rf bin dist .tools tests/node/node_modules

$(GOLANGCI_LINT):
	$(CONDA_INSTALL) '$(CURDIR)/.tools/lint' $(LINT_PACKAGES)

$(ACTIONLINT):
	$(CONDA_INSTALL) '$(CURDIR)/.tools/actionlint' actionlint

$(MOTO):
	$(CONDA_INSTALL) '$(CURDIR)/.tools/aws' $(AWS_PACKAGES)

$(NODE_MODULES): tests/node/package-lock.json
	cd tests/node && npm ci --ignore-scripts --no-audit --no-fund

# Unpacked and never installed: an installed cloud-init would configure this machine at its next boot.
$(CLOUD_INIT):
	mkdir -p .tools/cloud-init
	cd .tools/cloud-init && apt-get download cloud-init && dpkg -x cloud-init_*.deb . && rm cloud-init_*.deb
