// Package compat holds each release to the data that earlier ones wrote. Each
// folder in testdata is one small site in every stored format, and is never
// edited once its version is released. When a format changes, add a folder, or
// write that of the unreleased version again:
//
//	go test ./internal/compat -run TestThisRelease -keep testdata/v3
//
// That needs the services that make test provides.
package compat
