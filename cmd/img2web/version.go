package main

import (
	"runtime"
	"runtime/debug"
)

// version is set by make dist.
var version string

type versionCommand struct{}

func (versionCommand) Run(streams console) error {
	name := version
	if build, ok := debug.ReadBuildInfo(); ok && name == "" {
		name = build.Main.Version
	}
	streams.printf("img2web %s %s %s/%s\n", name, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return nil
}
