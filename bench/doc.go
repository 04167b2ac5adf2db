// Package bench puts the built binary under load. Run it with make bench;
// docs/performance.md has the method and the figures.
package bench
