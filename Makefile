# For go test, such as -race.
TESTFLAGS ?=
BENCH ?= .
SEED ?= 1
ROUNDS ?= 6
PLATFORMS ?= linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64
# A release's home on GitHub, and where its images go. The release workflow sets both.
REPOSITORY ?= yurtgate/yurtgate
REGISTRY ?=
VERSION := $(shell sed -n 's/^const Pack = "\(.*\)"/\1/p' internal/version/version.go)

# The linters need a newer OPA than Gatekeeper's, so they have a module of their own.
TOOLS := go tool -modfile=$(CURDIR)/tools/go.mod
# golangci-lint shares its cache between checkouts, and then repeats findings for the files of another one, past their nolint lines.
export GOLANGCI_LINT_CACHE := $(CURDIR)/bin/lint-cache$(CURDIR)
MODULES := . tools examples/cluster-api
QUICK = $(shell go list ./... | grep -v /test/cluster$$)
CLUSTER_TESTS = go test -timeout 40m -count 1 $(TESTFLAGS) ./test/cluster

# The tests that replace the install can run beside no other, and take half of the time. So they get a second cluster.
REINSTALLING := Helm|Upgrade|Install|Form|Overlay|Trial|Optional

# The cluster tests whose result depends on what OpenYurt 1.7 does.
BESIDE_OPENYURT := TestOpenYurtsWebhooksAnswer TestAnOccupiedPoolCannotBeDeleted \
	TestANodeMovesByRegisteringAgain TestApplyingAPoolAgainShowsNoDiff TestPredictedEffectsComeTrue \
	TestNodeConvertAndRevertOn17 TestNodeConvertFinishesOnlyTheNodeThatFailed TestNodeRevertOfAHalfConvertedNode \
	TestNodeConvertInterrupted TestNodeJoinedByYurtadmGetsNoSecondYurthub TestNodeRevertNamesTheRoleThatItCannotRestore \
	TestNodeDrainHeldByABudgetChangesNothing TestNodeMoveRegistersARelabelledNodeAgain \
	TestNodeRevertKeepsAnOwnZone TestNodeRevertTrustsNoKubeletWithTaints TestNodePlansSayWhatHappensToPods \
	TestNodeCommandsSpareTheControlPlane TestNodeDryRunsRefuseAnOrphan TestEachCommandClearsItsFindingAndLosesNothing \
	TestTheWayOutOfAReservedKeyLeavesEachNodeItsLabel TestDoctorWhereOpenYurtRefusesFirst

# Pairs of KUBERNETES:GATEKEEPER, where nothing stands for the usual one, and the cluster tests that run on each.
VERSIONS ?= 1.30: :v3.24.0
ON_EACH_VERSION := TestGatekeeperRunsAsItsChartShipsIt TestANodeCannotChangePool TestAnOccupiedPoolCannotBeDeleted \
	TestATerminatingPoolTakesNoNodeAndKeepsItsFinalizer TestAnInvalidPoolIsRefusedInEveryVersion TestAPoolsFixedFieldsCannotChange \
	TestAWriteThroughAnOldVersionCannotResetFields TestOwnAttributesReturn \
	TestAHeartbeatCausesNoWebhookCallAndNoWrite TestWithGatekeeperStopped TestTheWebhooksFollowGatekeepersCA

# $(call only,NAMES) is the -run flag for these cluster tests. A name that is no test would pass unseen.
only = -run '^($(subst $() ,|,$(strip $1)))$$' \
	$(strip $(foreach name,$1,$(if $(shell grep -rl '^func $(name)\>' test/cluster),,$(error $(name) is no cluster test))))

.PHONY: cluster-programs reinstalling-tests other-cluster-tests quick-tests-meanwhile
.PHONY: help build generate test test-quick test-cluster test-versions test-flux test-openyurt test-host test-alerts test-browser test-dist lint demo bench search soak version dist push

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "%-15s%s\n", $$1, $$2}' Makefile

build: ## Build both programs into bin/
	go build -o bin/ ./cmd/...

generate: ## Rewrite the generated files
	go generate ./...
	go run ./cmd/yurtgate rule build
	go run ./hack/generate
	go run ./cmd/yurtgate rule build --dir examples/rules

test: ## Every test that needs only Go, Git and the network
	@$(MAKE) --silent --jobs --keep-going reinstalling-tests other-cluster-tests quick-tests-meanwhile

test-quick: ## The tests that need no cluster
	go test -timeout 40m $(TESTFLAGS) $(QUICK)

test-cluster: ## The tests on a real API server and Gatekeeper
	@$(MAKE) --silent --jobs --keep-going reinstalling-tests other-cluster-tests

# One start of a cluster gets and builds its programs, so that the runs side by side do not each do that.
cluster-programs:
	$(CLUSTER_TESTS) -run '^$$'

reinstalling-tests: cluster-programs
	$(CLUSTER_TESTS) -run '$(REINSTALLING)'

other-cluster-tests: cluster-programs
	$(CLUSTER_TESTS) -skip '$(REINSTALLING)'

# The cluster tests mostly wait, so these get what is left of the cores.
quick-tests-meanwhile: cluster-programs
	nice -n 19 $(MAKE) test-quick

test-versions: ## The core cluster tests on other releases of Kubernetes and Gatekeeper; VERSIONS picks them
	@failed=; for pair in $(VERSIONS); do \
		YURTGATE_KUBERNETES=$${pair%%:*} YURTGATE_GATEKEEPER=$${pair#*:} \
			go test -timeout 40m -count 1 -v $(TESTFLAGS) $(call only,$(ON_EACH_VERSION)) ./test/cluster || failed="$$failed $$pair"; \
	done; test -z "$$failed" || { echo "Failed:$$failed" >&2; exit 1; }

test-flux: ## Apply the example repository with Flux's own applier
	cd test/flux && go vet ./... && $(TOOLS) golangci-lint run --config $(CURDIR)/.golangci.yml ./...
	go test -timeout 40m -count 1 $(TESTFLAGS) -tags flux -run Flux ./test/cluster

test-openyurt: ## Cluster tests beside a real yurt-manager; YURT_MANAGER is its binary, YURT_MANAGER_CHART its chart's folder
	@test -f "$(YURT_MANAGER)" -a -x "$(YURT_MANAGER)" || { echo "Set YURT_MANAGER to the path of a yurt-manager binary, 1.7 or later." >&2; exit 2; }
	@test -f "$(YURT_MANAGER_CHART)/Chart.yaml" || { echo "Set YURT_MANAGER_CHART to the folder charts/yurt-manager of the same OpenYurt." >&2; exit 2; }
	go test -timeout 40m -count 1 -v $(TESTFLAGS) $(call only,$(BESIDE_OPENYURT)) ./test/cluster \
		-args -doctor.runs 20 -openyurt.manager "$(abspath $(YURT_MANAGER))" -openyurt.chart "$(abspath $(YURT_MANAGER_CHART))"

test-host: ## A real kubelet in a QEMU guest; OPENYURT is a built checkout of OpenYurt, and OPENYURT_16 one of 1.6.1
	$(MAKE) dist PLATFORMS=linux/amd64
	go test -timeout 2h -count 1 -v $(TESTFLAGS) -tags host ./test/host \
		-args -openyurt "$(abspath $(OPENYURT))" -openyurt.16 "$(abspath $(OPENYURT_16))"

test-alerts: ## The alerts and the dashboard's queries under promtool
	go test -count 1 -tags promtool ./test/monitoring

test-browser: ## The HTML report in headless Chromium
	go test -count 1 -tags browser ./test/browser

test-dist: ## Build the release for this machine, and use it outside the checkout
	$(MAKE) dist PLATFORMS=$(shell go env GOOS)/$(shell go env GOARCH) REPOSITORY=Example/fork REGISTRY=registry.example.com/fork
	go test -timeout 40m -count 1 -tags dist ./test/dist

lint: bin/capabilities.json ## golangci-lint, go vet, regal, opa check and actionlint
	for module in $(MODULES); do \
		(cd $$module && go vet ./... && $(TOOLS) golangci-lint run --config $(CURDIR)/.golangci.yml ./...) || exit 1; \
	done
	$(TOOLS) regal lint rego
	go tool opa check --strict --capabilities $< rego
	actionlint .github/workflows/*.yaml examples/repository/.github/workflows/*.yaml

# Gatekeeper 3.19 runs OPA 1.3.0.
bin/capabilities.json: Makefile
	mkdir -p bin
	go tool opa capabilities --version v1.3.0 | go tool opa eval --fail --stdin-input --format raw \
		'object.union(input, {"builtins": [b | some b in input.builtins; b.name != "http.send"]})' > $@.new
	mv $@.new $@

demo: ## A local cluster with an example fleet, until Ctrl-C
	go run ./test/demo

bench: ## Each figure of docs/reference/performance.md beside its baseline; BENCH=regexp picks some
	go test -p 1 -timeout 3h -run '^$$' -bench '$(BENCH)' ./test/bench/audit ./test/bench/verdict
	# These send a fixed number of requests, and must run once.
	go test -timeout 3h -run '^$$' -bench '$(BENCH)' -benchtime 1x ./test/bench/cluster

search: ## The deep search for an order of events that gets past the rules
	go test -timeout 3h -count 1 -v -run Invariants ./test/search -args -search.deep

soak: ## The long run of faults; SEED and ROUNDS vary it
	go test -timeout 3h -count 1 -v -run Faults ./test/cluster -args -faults.seed $(SEED) -faults.rounds $(ROUNDS) -faults.hold 20s

version: ## Print the version
	@echo $(VERSION)

dist: ## Build a release into dist/; REPOSITORY and REGISTRY say where it will be found
	go -C tools run ./dist -root .. -version $(VERSION) -repository $(REPOSITORY) -registry "$(REGISTRY)" -platforms $(PLATFORMS)

push: ## Push the images, the chart and the bundle of dist/ to REGISTRY, and the catalog to CATALOG_REMOTE
	tools/push.sh $(VERSION) "$(REGISTRY)" "$(CATALOG_REMOTE)"
