// Package compat holds each release to the data that earlier ones wrote. Each
// folder in testdata is one small site in every stored format, and is never
// edited. When a format changes, add a folder:
//
//	go test ./internal/compat -run TestThisRelease -keep testdata/v2
//
// That needs the services that make test provides.
package compat
