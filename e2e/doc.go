// Package e2e tests the built binary, with the real services around it.
package e2e
