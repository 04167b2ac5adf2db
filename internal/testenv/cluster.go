package testenv

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gocql/gocql"

	"github.com/img2web/img2web/internal/store/cassandra"
)

// Cluster is Cassandra nodes of the test's own, numbered from 1, for it to harm or to measure.
type Cluster struct {
	// Config names the nodes, and a keyspace that has yet to be migrated.
	Config cassandra.Config

	// PeerPort is where the nodes listen to one another.
	PeerPort int

	t     testing.TB
	state string
	env   []string
}

// StartCluster starts nodes. The settings are variables of scripts/cassandra/cassandra.sh.
func StartCluster(t testing.TB, nodes int, settings ...string) *Cluster {
	t.Helper()
	Slow(t)
	port := freePort(t)
	c := &Cluster{Config: cassandra.Config{Keyspace: "img2web", Log: Discard}, PeerPort: freePort(t), t: t, state: t.TempDir()}
	c.env = append(os.Environ(), "STATE="+c.state, fmt.Sprint("NODES=", nodes),
		fmt.Sprint("CQL_PORT=", port), fmt.Sprint("STORAGE_PORT=", c.PeerPort), fmt.Sprint("JMX_BASE=", freePort(t)-1))
	c.env = append(c.env, settings...)
	for node := range nodes {
		c.Config.Hosts = append(c.Config.Hosts, fmt.Sprintf("127.0.0.%d:%d", node+1, port))
	}
	t.Cleanup(func() { c.Do("kill") })
	c.Do("start")
	return c
}

// Do runs a command of cassandra.sh, such as "kill 2" or "start 1 2".
func (c *Cluster) Do(command string) {
	c.t.Helper()
	script := exec.CommandContext(context.WithoutCancel(c.t.Context()), Path("scripts", "cassandra", "cassandra.sh"), strings.Fields(command)...)
	script.Env = c.env
	if output, err := script.CombinedOutput(); err != nil {
		c.t.Fatalf("cassandra.sh %s: %v\n%s", command, err, output)
	}
}

// PID is a running node's process id.
func (c *Cluster) PID(node int) int {
	pid, err := strconv.Atoi(strings.TrimSpace(string(ReadFile(c.t, filepath.Join(c.state, fmt.Sprint("node", node), "pid")))))
	Check(c.t, err)
	return pid
}

// Signal sends a running node a signal.
func (c *Cluster) Signal(node int, signal syscall.Signal) {
	Check(c.t, syscall.Kill(c.PID(node), signal))
}

// Setting returns a value of cassandra.yaml, as a running node has it.
func (c *Cluster) Setting(name string) (value string) {
	cluster := gocql.NewCluster(c.Config.Hosts...)
	cluster.Timeout, cluster.ConnectTimeout = time.Minute, time.Minute
	session, err := cluster.CreateSession()
	Check(c.t, err)
	defer session.Close()
	Check(c.t, session.Query("SELECT value FROM system_views.settings WHERE name = ?", name).Scan(&value))
	return value
}

// Deployment is nginx, as deploy/nginx.conf has it, in front of two instances that share Redis.
type Deployment struct {
	// Client calls through nginx.
	*Client
	Nginx     *Process
	Instances [2]*Server
	Redis     *Redis
}

// Deploy starts one. The flags, which must name a store, go to both instances.
func Deploy(t testing.TB, flags ...string) *Deployment {
	t.Helper()
	redis := StartRedis(t)
	return DeployOn(t, redis, [2]string{redis.URL, redis.URL}, flags...)
}

// DeployOn is Deploy for instances that each have their own way to Redis.
func DeployOn(t testing.TB, redis *Redis, redisURLs [2]string, flags ...string) *Deployment {
	t.Helper()
	Tool(t, "nginx")
	d, address := &Deployment{Redis: redis}, FreeAddress(t)
	for i := range d.Instances {
		d.Instances[i] = Serve(t, append([]string{"--redis", redisURLs[i], "--trusted-proxy", "127.0.0.1"}, flags...)...)
	}
	d.Nginx = NewProcess(t, address, Path("scripts", "nginx.sh"), t.TempDir(), address, d.Instances[0].Address, d.Instances[1].Address).Start()
	d.Client = NewClient(t, "http://"+address)
	return d
}

// Metric sums the series of that name, or of that name and first labels, at a --metrics-listen address.
func Metric(t testing.TB, address, prefix string) (sum float64) {
	t.Helper()
	client := NewClient(t, "http://"+address).With("Connection", "close")
	for line := range strings.Lines(string(client.Get("/metrics").Want(200).Body)) {
		if strings.HasPrefix(line, prefix) {
			value, err := strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndex(line, " "):]), 64)
			Check(t, err)
			sum += value
		}
	}
	return sum
}
