package e2e_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dustin/go-humanize"

	"github.com/img2web/img2web/internal/testenv"
)

type composeService struct {
	Image string
	Ports []struct {
		HostIP string `json:"host_ip"`
	}
	Healthcheck any
	MemLimit    uint64 `json:"mem_limit,string"`
	Environment map[string]string
	ExtraHosts  []string `json:"extra_hosts"`
	Logging     struct{ Options map[string]string }
	Networks    struct {
		Default struct {
			Address string `json:"ipv4_address"`
		}
	}
}

func composeServices(t *testing.T) map[string]composeService {
	output, err := exec.CommandContext(t.Context(), testenv.Tool(t, "docker-compose"), "-f", testenv.Path("docker-compose.yml"), "config", "--format", "json").Output()
	testenv.Check(t, err)
	var project struct{ Services map[string]composeService }
	testenv.Check(t, json.Unmarshal(output, &project))
	return project.Services
}

func TestComposeFileIsValidAndPublishesOnlyNginx(t *testing.T) {
	services := composeServices(t)
	if len(services) != 8 {
		t.Errorf("%d services, want 8", len(services))
	}
	for name, service := range services {
		for want, holds := range map[string]bool{
			"a port only if it is nginx": (len(service.Ports) > 0) == (name == "nginx"),
			"its port on IPv4 alone":     len(service.Ports) == 0 || service.Ports[0].HostIP == "0.0.0.0",
			"a pinned image":             service.Image == "" || regexp.MustCompile(`:\d+\.\d+\.\d+`).MatchString(service.Image),
			"a memory limit":             service.MemLimit > 0,
			"a health check":             service.Healthcheck != nil || name == "migrate",
			"a bounded log":              service.Logging.Options["max-size"] != "",
		} {
			if !holds {
				t.Errorf("%s should have %s", name, want)
			}
		}
	}
}

func TestComposeInstancesKeepTheirAddressesAndFitTheirMemory(t *testing.T) {
	services := composeServices(t)
	for _, name := range []string{"img2web-1", "img2web-2"} {
		instance := services[name]
		if hosts := services["nginx"].ExtraHosts; !slices.Contains(hosts, name+"="+instance.Networks.Default.Address) {
			t.Errorf("%s is at %q, and nginx knows %q", name, instance.Networks.Default.Address, hosts)
		}
		size := func(variable string) uint64 {
			bytes, err := humanize.ParseBytes(instance.Environment[variable])
			testenv.Check(t, err)
			return bytes
		}
		// This is the rule of docs/operations.md.
		if needed := size("GOMEMLIMIT") + size("IMG2WEB_IMAGE_MEMORY")*3/4 + 100<<20; instance.MemLimit < needed {
			t.Errorf("%s may take %d MiB, and needs %d", name, instance.MemLimit>>20, needed>>20)
		}
	}
}

func TestComposeCassandraFitsItsMemory(t *testing.T) {
	node := composeServices(t)["cassandra-1"]
	// This is for the JVM's classes, code, stacks and collector.
	needed := uint64(768 << 20)
	for _, variable := range []string{"MAX_HEAP_SIZE", "MAX_DIRECT_MEMORY_SIZE"} {
		size, err := humanize.ParseBytes(node.Environment[variable] + "iB")
		if err != nil {
			t.Fatalf("%s is not a size, so it would follow the host's memory: %v", variable, err)
		}
		needed += size
	}
	if node.MemLimit < needed {
		t.Errorf("a node may take %d MiB, and needs %d", node.MemLimit>>20, needed>>20)
	}
}

// All three nodes are on one machine, so replicas are no guard against a power cut.
func TestComposeCassandraSyncsBeforeItAcknowledges(t *testing.T) {
	skipUnlessLong(t)
	t.Parallel()
	node := testenv.StartCluster(t, 1, "JDK_JAVA_OPTIONS="+composeServices(t)["cassandra-1"].Environment["JVM_EXTRA_OPTS"])
	if mode := node.Setting("commitlog_sync"); mode != "batch" {
		t.Errorf("commitlog_sync is %s", mode)
	}
}

func TestComposeRunsTheCassandraThatIsTested(t *testing.T) {
	version := strings.TrimPrefix(composeServices(t)["cassandra-1"].Image, "cassandra:")
	if pom := testenv.ReadFile(t, testenv.Path("scripts", "cassandra", "pom.xml")); !strings.Contains(string(pom), "<cassandra.version>"+version+"<") {
		t.Errorf("the tests do not run on Cassandra %s", version)
	}
}

func TestTheImageAndTheArchivesGetEveryLicence(t *testing.T) {
	testenv.Slow(t)
	folder := t.TempDir()
	output, err := exec.CommandContext(t.Context(), testenv.Path("scripts", "licenses.sh"), folder).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for _, pattern := range []string{"LICENSE", "NOTICE", "internal/photo/licenses/libaom*", "licenses/go/LICENSE", "licenses/github.com/gocql/gocql@*/LICENSE"} {
		if found, _ := filepath.Glob(filepath.Join(folder, pattern)); len(found) == 0 {
			t.Errorf("there is no %s", pattern)
		}
	}
	for _, packer := range []string{"Dockerfile", "scripts/dist.sh"} {
		if text, _ := os.ReadFile(testenv.Path(packer)); !strings.Contains(string(text), "scripts/licenses.sh") {
			t.Errorf("%s does not collect the licences", packer)
		}
	}
}
