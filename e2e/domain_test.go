package e2e_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
)

// authority is Pebble, the test server of Let's Encrypt. For it, every name leads to 127.0.0.1.
type authority struct {
	directory, certificateFile string
	// roots sign the certificates that it gives.
	roots *x509.CertPool
}

func startAuthority(t *testing.T, secureAddress, plainAddress string) authority {
	// Its own address takes the certificate that package httptest has for 127.0.0.1.
	lender := httptest.NewTLSServer(nil)
	t.Cleanup(lender.Close)
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	testenv.Check(t, err)
	both := savedAs(t, "pebble.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}))+
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))

	// A free address is reserved by its UDP port, which the DNS server needs. So that takes the same port of another loopback address.
	dns := strings.Replace(testenv.FreeAddress(t), "127.0.0.1", "127.0.0.2", 1)
	dnsAdmin, acme, admin := testenv.FreeAddress(t), testenv.FreeAddress(t), testenv.FreeAddress(t)
	testenv.NewProcess(t, dns, testenv.Tool(t, "pebble-challtestsrv"),
		"-dns01", dns, "-management", dnsAdmin, "-http01", "", "-https01", "", "-tlsalpn01", "", "-defaultIPv4", "127.0.0.1", "-defaultIPv6", "").Start()
	portOf := func(address string) string { return strings.TrimPrefix(address, "127.0.0.1:") }
	config := fmt.Sprintf(`{"pebble": {"listenAddress": %q, "managementListenAddress": %q, "certificate": %q, "privateKey": %[3]q, "httpPort": %s, "tlsPort": %s}}`,
		acme, admin, both, portOf(plainAddress), portOf(secureAddress))
	pebble := testenv.NewProcess(t, admin, testenv.Tool(t, "pebble"), "-config", savedAs(t, "pebble.json", config), "-dnsserver", dns)
	pebble.Env = []string{"PEBBLE_VA_NOSLEEP=1", "PEBBLE_WFE_NONCEREJECT=0"}
	pebble.Start()

	client, roots := testenv.NewClient(t, "https://"+admin).Through(lender.Client().Transport), x509.NewCertPool()
	roots.AppendCertsFromPEM(client.Get("/roots/0").Want(http.StatusOK).Body)
	return authority{"https://" + acme + "/dir", both, roots}
}

func TestTheGuidesUnitGetsACertificateAndLeadsToTheFirstInvitation(t *testing.T) {
	t.Parallel()
	const domain = "photos.example.com"
	guide := string(testenv.ReadFile(t, testenv.Path("docs", "small-server.md")))
	setup, _, _ := strings.Cut(guide, "## Invite the family")
	var commands []string
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)\n```").FindAllStringSubmatch(setup, -1) {
		commands = append(commands, regexp.MustCompile(`\n|&&|;`).Split(block[1], -1)...)
	}
	if len(commands) > 6 || !slices.Contains(commands, "systemctl enable --now img2web@"+domain) {
		t.Errorf("the guide has the commands %q", commands)
	}

	// The server gets the unit's settings, but for its folder, its ports and its authority.
	secure, plain := testenv.FreeAddress(t), testenv.FreeAddress(t)
	pebble, server := startAuthority(t, secure, plain), testenv.NewProcess(t, secure, testenv.Binary(t), "serve")
	for line := range strings.Lines(string(testenv.ReadFile(t, testenv.Path("deploy", "img2web@.service")))) {
		if setting, isSetting := strings.CutPrefix(strings.TrimSpace(line), "Environment="); isSetting {
			server.Env = append(server.Env, strings.ReplaceAll(setting, "%i", domain))
		}
	}
	server.Env = append(server.Env, "IMG2WEB_DATA="+t.TempDir(), "IMG2WEB_LISTEN="+secure, "IMG2WEB_HTTP_LISTEN="+plain,
		"IMG2WEB_ACME_DIRECTORY="+pebble.directory, "SSL_CERT_FILE="+pebble.certificateFile)
	server.Start()
	testenv.Eventually(t, "the certificate", func() bool { return strings.Contains(server.Log(), "the certificate is ready") })

	var serial string
	visitor := testenv.NewClient(t, "https://"+domain).Through(&http.Transport{
		DisableKeepAlives: true,
		DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, secure)
		},
		TLSClientConfig: &tls.Config{RootCAs: pebble.roots, VerifyConnection: func(state tls.ConnectionState) error {
			serial = state.PeerCertificates[0].SerialNumber.String()
			return nil
		}},
	})
	wantText(t, testenv.NewClient(t, "http://"+plain).Get("/@ada?x=1").Want(http.StatusPermanentRedirect).Header.Get("Location"), "https://"+domain+"/@ada?x=1")
	testenv.Run(t, "healthcheck", "--domain", "HTTPS://Photos.Example.com/", "--listen", secure)

	link := regexp.MustCompile(`https://` + domain + `(/app/sign-up\?invite=(\w+))`)
	first := link.FindStringSubmatch(server.Log())
	wantText(t, string(visitor.Get(first[1]).Want(http.StatusOK).Body), "first admin")
	joined := visitor.Do("POST", "/app/sign-up", "login", "ada", "password", testenv.Password, "invite", first[2]).Want(http.StatusSeeOther)
	wantText(t, joined.Header.Get("Location"), "/app/admin/invites")
	visitor.Get(first[1]).Want(http.StatusForbidden)
	wantText(t, string(visitor.SignIn("ada").Do("POST", "/invites").Want(http.StatusCreated).Body), "https://"+domain+"/app/sign-up?invite=")

	before := serial
	testenv.Check(t, server.Stop())
	server.Start()
	if visitor.Get("/readyz").Want(http.StatusOK); serial != before || len(link.FindAllString(server.Log(), -1)) != 1 {
		t.Error("a restart got another certificate, or printed another link")
	}
}
