SHELL := bash
# need installs the tools that are missing, or names their packages.
NEED := set -e; . scripts/tools.sh; need

.PHONY: build run run-cassandra cluster test test-faults lint-tools lint bench bench-all dist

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

test-faults:
	$(NEED) cassandra redis-server nginx; \
	IMG2WEB_TEST_SERVICES=1 go test -count=1 -timeout 30m -v -run TestAnyOnePartCanDie ./e2e -long

lint-tools:
	$(NEED) golangci-lint shellcheck tsc

lint: lint-tools
	set -e; . scripts/tools.sh; . scripts/quick-compile.sh; \
	CGO_ENABLED=0 golangci-lint run; \
	shellcheck -x .ci/run deploy/img2web-* scripts/*.sh scripts/cassandra/*.sh; \
	tsc --noEmit --allowJs --checkJs --strict --target es2023 $$(find internal/front/web -name '*.js')

bench: BENCH ?= ^BenchmarkFeed$$
bench-all: BENCH ?= .
bench bench-all:
	$(NEED) cassandra redis-server nginx; \
	IMG2WEB_TEST_SERVICES=1 go test -tags bench -timeout 60m -v -run '^$$' -bench '$(BENCH)' -benchtime 1x ./bench $(FLAGS)

dist:
	$(NEED) zip; scripts/dist.sh
