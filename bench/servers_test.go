//go:build bench

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
)

// instance is a server under measurement.
type instance struct {
	*testenv.Server
	b *testing.B
	// metrics is empty for nginx.
	metrics string
}

func (g *graph) flags(metrics string, more []string) []string {
	return slices.Concat(testenv.CassandraFlags(g.config), []string{"--redis", g.redis.URL, "--metrics-listen", metrics}, more)
}

func (g *graph) serve(b *testing.B, flags ...string) *instance {
	metrics := testenv.FreeAddress(b)
	server := testenv.Serve(b, g.flags(metrics, flags)...)
	stopCleanly(b, server)
	return &instance{Server: server, b: b, metrics: metrics}
}

// stopCleanly keeps a server from being killed at the end, which would make the others cache less for ten minutes.
func stopCleanly(b *testing.B, server *testenv.Server) {
	b.Cleanup(func() { testenv.Check(b, server.Stop()) })
}

func (g *graph) serveBaseline(b *testing.B, flags ...string) *instance {
	address, metrics := testenv.FreeAddress(b), testenv.FreeAddress(b)
	command := append([]string{testenv.Build(b, "./bench/baseline", "bench"), "--listen", address, "--rate-limit", *limits}, g.flags(metrics, flags)...)
	return &instance{Server: start(b, address, command...), b: b, metrics: metrics}
}

func start(b *testing.B, address string, command ...string) *testenv.Server {
	return &testenv.Server{Process: testenv.NewProcess(b, address, command...).Start(), Client: testenv.NewClient(b, "http://"+address)}
}

// nginxConfig is nginx at its best: no log, no access check, and files that it keeps open and never copies.
const nginxConfig = `daemon off; worker_processes 2; pid nginx.pid; %s
events {}
http {
	access_log off; sendfile on; tcp_nopush on; keepalive_requests 1000000; open_file_cache max=500;
	client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
	server { listen %s; root files; }
}`

// serveFiles starts nginx on files, which are keyed by their paths.
func serveFiles(b *testing.B, files map[string][]byte) *instance {
	dir, address, user := b.TempDir(), testenv.FreeAddress(b), ""
	for path, content := range files {
		path = filepath.Join(dir, "files", path)
		testenv.Check(b, os.MkdirAll(filepath.Dir(path), 0o700))
		testenv.Check(b, os.WriteFile(path, content, 0o600))
	}
	if os.Geteuid() == 0 {
		user = "user root;" // or else the workers could not read the folder
	}
	config := filepath.Join(dir, "nginx.conf")
	testenv.Check(b, os.WriteFile(config, fmt.Appendf(nil, nginxConfig, user, address), 0o600))
	return &instance{Server: start(b, address, testenv.Tool(b, "nginx"), "-e", "stderr", "-p", dir, "-c", config), b: b}
}

func (i *instance) metric(name string) float64 {
	if i.metrics == "" {
		return 0
	}
	return testenv.Metric(i.b, i.metrics, name)
}

// queries counts the statements that requests caused, and so not the roll's.
func (i *instance) queries() float64 { return i.metric("img2web_cassandra_queries_total") }

func (i *instance) as(token string) *testenv.Client { return i.With("Authorization", "Bearer "+token) }
