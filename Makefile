# CI passes -race.
TESTFLAGS ?=
BENCH ?= .
SEED ?= 1
ROUNDS ?= 6
PLATFORMS ?= linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64

# The linters need a newer OPA than Gatekeeper's, so they have a module of their own.
TOOLS := go tool -modfile=$(CURDIR)/tools/go.mod
MODULES := . tools examples/cluster-api
QUICK = $(shell go list ./... | grep -v /test/cluster$$)

# The cluster tests whose result depends on what OpenYurt 1.7 does.
BESIDE_OPENYURT := TestOpenYurtsWebhooksAnswer TestAnOccupiedPoolCannotBeDeleted \
	TestANodeMovesByRegisteringAgain TestApplyingAPoolAgainShowsNoDiff TestPredictedEffectsComeTrue \
	TestNodeConvertAndRevertOn17 TestNodeConvertFinishesOnlyTheNodeThatFailed TestNodeRevertOfAHalfConvertedNode \
	TestNodeConvertInterrupted TestNodeJoinedByYurtadmGetsNoSecondYurthub TestNodeRevertNamesTheRoleThatItCannotRestore \
	TestNodeDrainHeldByABudgetChangesNothing TestNodeMoveRegistersARelabelledNodeAgain \
	TestNodeRevertKeepsAnOwnZone TestNodeRevertTrustsNoKubeletWithTaints TestNodePlansSayWhatHappensToPods \
	TestNodeCommandsSpareTheControlPlane TestNodeDryRunsRefuseAnOrphan TestEachCommandClearsItsFindingAndLosesNothing \
	TestTheWayOutOfAReservedKeyLeavesEachNodeItsLabel TestDoctorWhereOpenYurtRefusesFirst

.NOTPARALLEL:
.PHONY: help build generate test test-quick test-cluster test-openyurt test-browser test-dist lint demo bench soak dist

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "%-15s%s\n", $$1, $$2}' Makefile

build: ## Build both programs into bin/
	go build -o bin/ ./cmd/...

generate: ## Rewrite the generated files
	go generate ./...
	go run ./cmd/yurtgate rule build
	go run ./hack/generate
	go run ./cmd/yurtgate rule build --dir examples/rules

test: test-quick test-cluster ## Every test that needs no browser

test-quick: ## The tests that need no cluster
	go test -timeout 40m $(TESTFLAGS) $(QUICK)

test-cluster: ## The tests on a real API server and Gatekeeper
	go test -timeout 40m -count 1 $(TESTFLAGS) ./test/cluster

test-openyurt: ## Cluster tests beside a real yurt-manager; YURT_MANAGER is its binary, YURT_MANAGER_CHART its chart's folder
	@test -f "$(YURT_MANAGER)" -a -x "$(YURT_MANAGER)" || { echo "Set YURT_MANAGER to the path of a yurt-manager binary, 1.7 or later." >&2; exit 2; }
	@test -f "$(YURT_MANAGER_CHART)/Chart.yaml" || { echo "Set YURT_MANAGER_CHART to the folder charts/yurt-manager of the same OpenYurt." >&2; exit 2; }
	@for name in $(BESIDE_OPENYURT); do grep -qr "^func $$name(" test/cluster || { echo "BESIDE_OPENYURT names $$name, which is no test." >&2; exit 2; }; done
	go test -timeout 40m -count 1 -v $(TESTFLAGS) -run "^($$(echo $(BESIDE_OPENYURT) | tr ' ' '|'))$$" ./test/cluster \
		-args -doctor.runs 20 -openyurt.manager "$(abspath $(YURT_MANAGER))" -openyurt.chart "$(abspath $(YURT_MANAGER_CHART))"

test-browser: ## The HTML report in headless Chromium
	go test -count 1 -tags browser ./test/browser

test-dist: ## Build the release for this machine, and use it outside the checkout
	$(MAKE) dist PLATFORMS=$(shell go env GOOS)/$(shell go env GOARCH)
	go test -timeout 40m -count 1 -tags dist ./test/dist

lint: bin/capabilities.json ## golangci-lint, go vet, regal and opa check
	for module in $(MODULES); do \
		(cd $$module && go vet ./... && $(TOOLS) golangci-lint run --config $(CURDIR)/.golangci.yml ./...) || exit 1; \
	done
	$(TOOLS) regal lint rego
	go tool opa check --strict --capabilities $< rego

# Gatekeeper 3.19 runs OPA 1.3.0.
bin/capabilities.json: Makefile
	mkdir -p bin
	go tool opa capabilities --version v1.3.0 | go tool opa eval --fail --stdin-input --format raw \
		'object.union(input, {"builtins": [b | some b in input.builtins; b.name != "http.send"]})' > $@.new
	mv $@.new $@

demo: ## A local cluster with an example fleet, until Ctrl-C
	go run ./test/demo

bench: ## Each figure of docs/performance.md beside its baseline; BENCH=regexp picks some
	go test -p 1 -timeout 3h -run '^$$' -bench '$(BENCH)' ./test/bench/audit ./test/bench/verdict
	# These send a fixed number of requests, and must run once.
	go test -timeout 3h -run '^$$' -bench '$(BENCH)' -benchtime 1x ./test/bench/cluster

soak: ## The long run of faults; SEED and ROUNDS vary it
	go test -timeout 3h -count 1 -v -run Faults ./test/cluster -args -faults.seed $(SEED) -faults.rounds $(ROUNDS) -faults.hold 20s

dist: ## Release archives, checksums and both programs' images in dist/
	go -C tools run ./dist -root .. -platforms $(PLATFORMS)
