package e2e_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/testenv"
)

// selfSigned returns a PEM file with a key and its certificate for 127.0.0.1.
func selfSigned(t *testing.T) string {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	testenv.Check(t, err)
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "test"},
		NotAfter:    time.Now().Add(time.Hour),
		NotBefore:   time.Now().Add(-time.Hour),
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	testenv.Check(t, err)
	encodedKey, err := x509.MarshalPKCS8PrivateKey(key)
	testenv.Check(t, err)
	path := filepath.Join(t.TempDir(), "self.pem")
	testenv.Check(t, os.WriteFile(path, slices.Concat(
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encodedKey}),
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
	), 0o600))
	return path
}

func TestServesHTTPS(t *testing.T) {
	certificate := selfSigned(t)
	server := testenv.Serve(t, "--tls-cert", certificate, "--tls-key", certificate)
	output, err := exec.CommandContext(t.Context(), testenv.Tool(t, "curl"), "-sS", "--cacert", certificate,
		"https://"+server.Address+"/users", "-d", "login=ada&password=correct-horse").CombinedOutput()
	testenv.Check(t, err)
	wantText(t, string(output), `"token"`)
	wantText(t, testenv.Run(t, "healthcheck", "--listen", server.Address, "--tls-cert", certificate), "ready")
}

// One node serves both purposes, since each takes a while to start.
func TestCassandraWithPasswordAndTLSIsStoppedAndComesBack(t *testing.T) {
	skipUnlessLong(t)
	t.Parallel()
	certificate := selfSigned(t)
	node := testenv.StartCluster(t, 1, fmt.Sprintf(`EXTRA_YAML=
authenticator: PasswordAuthenticator
client_encryption_options:
  enabled: true
  keystore: %s
  ssl_context_factory:
    class_name: org.apache.cassandra.security.PEMBasedSslContextFactory
`, certificate))
	flags := append(testenv.CassandraFlags(node.Config), "--cassandra-user", "cassandra", "--cassandra-ca", certificate)
	testenv.Eventually(t, "the default role", func() bool {
		return testenv.Command(t, append([]string{"migrate", "--cassandra-password", "cassandra"}, flags...)...).Run() == nil
	})
	wantFailure(t, "password", append([]string{"migrate", "--cassandra-password", "wrong"}, flags...)...)
	wantFailure(t, "certificate", append([]string{"migrate", "--cassandra-tls"}, testenv.CassandraFlags(node.Config)...)...)

	secret := filepath.Join(t.TempDir(), "password")
	testenv.Check(t, os.WriteFile(secret, []byte("cassandra\n"), 0o600))
	server := testenv.NewServer(t, flags...)
	server.Env = []string{"IMG2WEB_CASSANDRA_PASSWORD_FILE=" + secret}
	server.Start()
	ada := server.SignUp("ada")
	ada.Subscribe("ada")
	ada.Publish("before")

	node.Do("stop")
	began := time.Now()
	for _, answer := range []*testenv.Response{ada.Get("/feed"), ada.Upload(testenv.Picture(0)), server.Get("/users"), server.Get("/readyz")} {
		answer.WantProblem(http.StatusServiceUnavailable, "unavailable")
	}
	t.Logf("four requests were refused in %v", time.Since(began))
	server.Get("/healthz").Want(http.StatusOK)

	node.Do("start")
	began = time.Now()
	testenv.Eventually(t, "recovery", func() bool { return ada.Get("/feed").Status == http.StatusOK })
	t.Logf("it recovered in %v", time.Since(began))
	ada.Publish("after")
	wantText(t, ada.Get("/feed").Captions(), "after before")
}
