SHELL := bash
# need installs the tools that are missing, or names their packages.
NEED := set -e; . scripts/tools.sh; need

.PHONY: build run run-cassandra cluster test test-long test-upgrade lint-tools lint bench bench-all bench-scale dist

build:
	CGO_ENABLED=0 go build -trimpath -o bin/img2web ./cmd/img2web

# These three pass FLAGS to img2web serve.
run: build
	bin/img2web serve $(FLAGS)

run-cassandra: build
	scripts/run-cassandra.sh $(FLAGS)

cluster: build
	scripts/cluster.sh $(FLAGS)

test:
	scripts/test.sh

# The three nodes run by themselves, so that no other node takes their memory.
test-long:
	$(NEED) ip snac fedify
	scripts/test.sh -count=1 -v -parallel 5 -timeout 30m -run 'TestAKilledServer|TestPolling|TestCassandraWithPassword|TestComposeCassandra|TestSchemathesis|TestWebhooks|TestALargeClip|TestFederation' ./e2e -long
	scripts/test.sh -count=1 -tags bench -run TestNoCostGrows ./bench
	$(NEED) cassandra redis-server nginx ip; \
	IMG2WEB_TEST_SERVICES=1 go test -count=1 -timeout 30m -v -run TestAnyOnePartCanDie ./e2e -long

test-upgrade: RELEASE ?= b8766b0
test-upgrade:
	rm -rf bin/release && mkdir -p bin/release
	git archive $(RELEASE) | tar -x -C bin/release
	CGO_ENABLED=0 go -C bin/release build -o img2web ./cmd/img2web
	scripts/test.sh -count=1 -v -run TestUpgrade ./e2e -release $(CURDIR)/bin/release/img2web

lint-tools:
	$(NEED) golangci-lint shellcheck tsc masto fedify

# golangci-lint caches findings with their absolute paths. Replayed in another
# checkout, they miss its nolint comments and exclusions, so each has its own cache.
lint: lint-tools
	set -e; . scripts/tools.sh; . scripts/quick-compile.sh; \
	CGO_ENABLED=0 GOLANGCI_LINT_CACHE="$$cache/lint$$PWD" golangci-lint run; \
	shellcheck -x .ci/run scripts/*.sh scripts/cassandra/*.sh; \
	tsc --noEmit --allowJs --checkJs --strict --target es2023 internal/front/web/assets/*.js; \
	tsc --noEmit --allowJs --checkJs --strict --target es2023 --lib es2023,webworker internal/front/web/worker/*.js; \
	node_types=(--noEmit --allowJs --checkJs --strict --target esnext --module preserve --skipLibCheck --typeRoots "$$tools/node_modules/@types" --types node); \
	tsc "$${node_types[@]}" --baseUrl "$$tools/node_modules" e2e/testdata/use_masto.mjs; \
	tsc "$${node_types[@]}" --baseUrl "$$IMG2WEB_TEST_FEDIFY/node_modules" e2e/testdata/fedify_peer.mjs

bench: BENCH ?= ^BenchmarkFeed$$
bench-all: BENCH ?= .
bench-scale: BENCH ?= ^BenchmarkScale$$
bench bench-all bench-scale:
	$(NEED) cassandra redis-server nginx; \
	IMG2WEB_TEST_SERVICES=1 go test -tags bench -timeout 60m -v -run '^$$' -bench '$(BENCH)' -benchtime 1x ./bench $(FLAGS)

dist:
	$(NEED) zip; scripts/dist.sh
