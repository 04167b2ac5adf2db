package main

import (
	"runtime"
	"runtime/debug"
	"strings"
)

// version is set by make dist.
var version string

type versionCommand struct{}

func versionName() string {
	if build, ok := debug.ReadBuildInfo(); ok && version == "" {
		return strings.Trim(build.Main.Version, "()")
	}
	return version
}

func (versionCommand) Run(streams console) error {
	streams.printf("img2web %s %s %s/%s\n", versionName(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return nil
}
