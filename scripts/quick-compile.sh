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
# Watching each byte of a query, a hash or a picture takes ten times as long, and finds no race of this project's.
# A package that shares an instance of a generic from sync with others must not be listed, or the detector loses their order.
for unwatched in modernc.org/{sqlite/lib,libc,memory} golang.org/x/crypto/{argon2,blake2b} golang.org/x/image/...; do
  GOFLAGS+=" '-gcflags=$unwatched=-dwarf=false -d=checkptr=0 -race=false'"
done
export GOFLAGS GOGC=400
