# The programs that the Makefile's targets need, each installed on first use into bin/, .tools/ or a node_modules.

CONDA_INSTALL := micromamba create --yes --quiet --channel conda-forge --prefix

GOLANGCI_LINT     := .tools/lint/bin/golangci-lint
ACTIONLINT        := .tools/actionlint/bin/actionlint
MOTO              := .tools/aws/bin/moto_server
KUBELET           := .tools/parsers/bin/kubelet
CLOUD_INIT        := .tools/cloud-init/usr/lib/python3/dist-packages
BOTOCORE          := .tools/botocore/lib/python3.11/site-packages/botocore/data
PYTHON            := .tools/python/bin/python
TEST_NODE_MODULES := tests/node/node_modules/.package-lock.json
SDK_NODE_MODULES  := sdk/node_modules/.package-lock.json

.PHONY: installs
installs: $(GOLANGCI_LINT) $(ACTIONLINT) $(MOTO) $(KUBELET) $(CLOUD_INIT) $(BOTOCORE) $(PYTHON) $(TEST_NODE_MODULES) $(SDK_NODE_MODULES)
	for module in $(MODULES); do go mod download -C $$module || exit; done

bin/pulumi: tests/cli/go.mod tests/cli/go.sum
	@echo "Building the Pulumi CLI $(PULUMI_VERSION) into $@, once. This takes about 6 minutes on two cores."
	@go build -C tests/cli -o ../../$@ \
		-ldflags '-s -w -X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=$(PULUMI_VERSION)' \
		github.com/pulumi/pulumi/pkg/v3/cmd/pulumi
	@touch $@

$(GOLANGCI_LINT):
	$(CONDA_INSTALL) '$(CURDIR)/.tools/lint' golangci-lint=2.12.2

$(ACTIONLINT):
	$(CONDA_INSTALL) '$(CURDIR)/.tools/actionlint' actionlint shellcheck

$(MOTO):
	$(CONDA_INSTALL) '$(CURDIR)/.tools/aws' terraform-provider-aws=6.46.0 moto=5.1.22 flask flask-cors

$(KUBELET):
	$(CONDA_INSTALL) '$(CURDIR)/.tools/parsers' kubernetes-node=1.34.3 powershell=7.6.6

# Unpacked and never installed: an installed cloud-init would configure this machine at its next boot.
$(CLOUD_INIT):
	mkdir -p .tools/cloud-init
	cd .tools/cloud-init && apt-get download cloud-init && dpkg -x cloud-init_*.deb . && rm cloud-init_*.deb

$(BOTOCORE):
	$(CONDA_INSTALL) '$(CURDIR)/.tools/botocore' python=3.11 botocore=1.43.107

# Pulumi's Python host comes without the old CLI that it depends on. Pulumi's Python SDK is in its Go module.
$(PYTHON):
	$(CONDA_INSTALL) '$(CURDIR)/.tools/python' python=3.11 pip setuptools wheel ruff mypy grpcio 'protobuf<7' dill semver pyyaml debugpy \
		packaging opentelemetry-api opentelemetry-sdk opentelemetry-exporter-otlp-proto-grpc
	$(CONDA_INSTALL) '$(CURDIR)/.tools/python-host' --no-deps pulumi-sdk-python=3.125.0
	cp .tools/python-host/bin/pulumi-language-python* .tools/python/bin/
	go mod download github.com/pulumi/pulumi/sdk/v3
	cp -R --no-preserve=mode "$$(go list -m -f '{{.Dir}}' github.com/pulumi/pulumi/sdk/v3)/python/lib/pulumi" .tools/python/lib/python3.11/site-packages/

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci --ignore-scripts --no-audit --no-fund
