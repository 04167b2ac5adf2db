#!/usr/bin/env bash
# Source this before a lint or a test run, never a benchmark. Most of a cold run
# is compiling dependencies, which takes half as long without inlining.

GOFLAGS+=" '-gcflags=all=-dwarf=false -l'"
# Tests spend their time in these, so they stay fast.
for hot in std github.com/img2web/... github.com/tetratelabs/...; do
  GOFLAGS+=" -gcflags=$hot=-dwarf=false"
done
# These only compute. Watched by the race detector, they would take most of the tests' time.
for plain in modernc.org/... golang.org/x/{crypto,image}/... github.com/kovidgoyal/... image/... compress/...; do
  GOFLAGS+=" '-gcflags=$plain=-dwarf=false -race=false -d=checkptr=0'"
done
export GOFLAGS GOGC=400
