#!/usr/bin/env bash
# Source this before a lint or a test run, never a benchmark. Most of a cold run
# is compiling dependencies, which takes half as long without inlining.
# shellcheck disable=SC2089,SC2090 # The go command reads the quotes.

GOFLAGS+=" '-gcflags=all=-dwarf=false -l'"
# Tests spend their time in these, so they stay fast.
for hot in std github.com/img2web/... golang.org/x/{crypto,image}/... github.com/{kovidgoyal,tetratelabs}/...; do
  GOFLAGS+=" -gcflags=$hot=-dwarf=false"
done
# -race would also check each of SQLite's pointer conversions, of which it has one for every access to memory.
GOFLAGS+=" '-gcflags=modernc.org/...=-dwarf=false -d=checkptr=0'"
export GOFLAGS GOGC=400
