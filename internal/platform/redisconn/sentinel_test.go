package redisconn_test

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mediocregopher/radix/v4"

	"github.com/img2web/img2web/internal/platform/redisconn"
	"github.com/img2web/img2web/internal/testenv"
)

// startConfigured starts redis-server on a configuration in which PORT stands for its port. It returns its address.
func startConfigured(t *testing.T, settings string, flags ...string) string {
	address, file := testenv.FreeAddress(t), filepath.Join(t.TempDir(), "redis.conf")
	host, port, _ := net.SplitHostPort(address)
	testenv.Check(t, os.WriteFile(file, []byte(strings.ReplaceAll("bind "+host+"\nport PORT\n"+settings, "PORT", port)), 0o600))
	testenv.NewProcess(t, address, append([]string{testenv.Tool(t, "redis-server"), file}, flags...)...).Start()
	return address
}

// startSentinel starts a primary, and a Sentinel that knows it as "site". It returns the Sentinel's address.
func startSentinel(t *testing.T, primarySettings, sentinelSettings string) string {
	primary := startConfigured(t, primarySettings, "--save", "")
	monitor := fmt.Sprintf("sentinel monitor site %s 1\n", strings.Replace(primary, ":", " ", 1))
	return startConfigured(t, monitor+sentinelSettings, "--sentinel")
}

// wantSignedIn checks that url leads to database 3 of a primary, as user.
func wantSignedIn(t *testing.T, url, user string) {
	t.Helper()
	conn := testenv.ConnectRedis(t, url)
	testenv.Eventually(t, "the primary", conn.IsUp)
	var client string
	testenv.Check(t, conn.Do(t.Context(), radix.Cmd(nil, "SET", "key", "written")))
	testenv.Check(t, conn.Do(t.Context(), radix.Cmd(&client, "CLIENT", "INFO")))
	if fields := strings.Fields(client); !slices.Contains(fields, "db=3") || !slices.Contains(fields, "user="+user) {
		t.Errorf("the primary sees %s", client)
	}
}

func onlyUser(name, password string) string {
	return fmt.Sprintf("user default off\nuser %s on >%s ~* &* +@all", name, password)
}

func TestSentinelsNameThePrimary(t *testing.T) {
	for name, test := range map[string]struct{ primary, sentinel, credentials, parameters, user string }{
		"no passwords":            {"", "", "", "", "default"},
		"only the primary's":      {"requirepass one", "", ":one@", "", "default"},
		"only the Sentinel's":     {"", "requirepass two", "", "&sentinel_password=two", "default"},
		"the same password":       {"requirepass one", "requirepass one", ":one@", "", "default"},
		"different passwords":     {"requirepass one", "requirepass t+w&o=", ":one@", "&sentinel_password=t+w%26o=", "default"},
		"the same user":           {onlyUser("ada", "one"), onlyUser("ada", "one"), "ada:one@", "", "ada"},
		"different users":         {onlyUser("ada", "one"), onlyUser("bob", "two"), "ada:one@", "&sentinel_username=bob&sentinel_password=two", "ada"},
		"two users, one password": {onlyUser("ada", "one"), onlyUser("bob", "one"), "ada:one@", "&sentinel_username=bob", "ada"},
		"a user and a password":   {onlyUser("ada", "one"), "requirepass two", "ada:one@", "&sentinel_password=two", "ada"},
		"a powerless default":     {onlyUser("ada", "one"), "user default on nopass -@all\nuser ada on >one &* +@all", "ada:one@", "", "ada"},
	} {
		t.Run(name, func(t *testing.T) {
			sentinel := startSentinel(t, test.primary, test.sentinel)
			wantSignedIn(t, "redis://"+test.credentials+testenv.FreeAddress(t)+"/3?master_set=site&addr="+sentinel+test.parameters, test.user)
		})
	}
}

func TestASentinelsRefusalIsNamedWithoutThePasswords(t *testing.T) {
	sentinel := startSentinel(t, "requirepass hunter1", "requirepass hunter2")
	for _, url := range []string{
		"redis://" + sentinel + "?master_set=site",
		"redis://:hunter1@" + sentinel + "?master_set=site",
		"redis://:hunter1@" + sentinel + "?master_set=site&sentinel_password=hunter3",
	} {
		_, err := redisconn.Open(url, "test", testenv.Discard)
		if text := fmt.Sprint(err); !strings.Contains(text, "the Sentinel at "+sentinel) || !strings.Contains(text, "sentinel_password") || strings.Contains(text, "hunter") {
			t.Errorf("%s: %v", url, err)
		}
	}
}

// trustedCertificate returns a PEM file with a key and its certificate, which names 127.0.0.1 and not localhost.
// It is the same in every run, as it must be, since a process reads its authorities once.
func trustedCertificate(t *testing.T) string {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	testenv.Check(t, err)
	path := filepath.Join(t.TempDir(), "self.pem")
	testenv.Check(t, os.WriteFile(path, slices.Concat(
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}),
	), 0o600))
	t.Setenv("SSL_CERT_FILE", path)
	return path
}

func TestSentinelsAreReachedByTLS(t *testing.T) {
	settings := fmt.Sprintf("port 0\ntls-port PORT\ntls-cert-file %[1]s\ntls-key-file %[1]s\ntls-ca-cert-file %[1]s\n"+
		"tls-auth-clients no\ntls-replication yes\nrequirepass hunter2", trustedCertificate(t))
	sentinel := startSentinel(t, settings, settings)
	misnamed := "rediss://:hunter2@" + strings.Replace(sentinel, "127.0.0.1", "localhost", 1) + "/3?master_set=site"

	// Each server's certificate is held to that server's own name.
	wantSignedIn(t, misnamed+"&addr="+sentinel, "default")
	wantSignedIn(t, misnamed+"&skip_verify", "default")
	conn := testenv.ConnectRedis(t, misnamed)
	testenv.Eventually(t, "the certificate to be refused", func() bool {
		return strings.Contains(fmt.Sprint(conn.Try(t.Context(), radix.Cmd(nil, "PING"))), "certificate")
	})
}
