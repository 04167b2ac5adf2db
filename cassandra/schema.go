// Package cassandra holds the CQL schema.
package cassandra

import _ "embed"

// Schema is the text of schema.cql.
//
//go:embed schema.cql
var Schema string
