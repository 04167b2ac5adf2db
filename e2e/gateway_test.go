package e2e_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/crypto/bcrypt"

	"github.com/img2web/img2web/internal/testenv"
)

// A password file stands in for the identity provider. Both give the proxy a user's id, which it passes on alike.
func TestBehindOAuth2ProxyAsTheGuideHasIt(t *testing.T) {
	t.Parallel()
	server := testenv.Serve(t, "--data", t.TempDir(), "--auth", "gateway", "--gateway-id-header", "X-Forwarded-User", "--visibility", "members")
	hash, err := bcrypt.GenerateFromPassword([]byte(testenv.Password), bcrypt.MinCost)
	testenv.Check(t, err)
	passwords, address := filepath.Join(t.TempDir(), "passwords"), testenv.FreeAddress(t)
	testenv.Check(t, os.WriteFile(passwords, fmt.Appendf(nil, "auth0|17:%s\nAda@example.com:%[1]s\n", hash), 0o600))
	testenv.NewProcess(t, address, testenv.Tool(t, "oauth2-proxy"), "--config", testenv.Path("deploy", "oauth2-proxy.cfg"),
		"--http-address", address, "--upstream", server.URL+"/", "--htpasswd-file", passwords,
		"--client-secret", "unused", "--cookie-secret", strings.Repeat("c", 32), "--skip-oidc-discovery",
		"--oidc-issuer-url", server.URL, "--login-url", server.URL, "--redeem-url", server.URL, "--oidc-jwks-url", server.URL).Start()
	stranger := testenv.NewClient(t, "http://"+address)
	as := func(id string) *testenv.Client {
		return stranger.With("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(id+":"+testenv.Password)))
	}

	ada, bob := as("Ada@example.com"), as("auth0|17")
	ada.Get("/feed").WantProblem(http.StatusUnauthorized, "unauthenticated")
	ada.Do("POST", "/login", "login", "ada").Want(http.StatusOK)
	bob.Do("POST", "/app/sign-up", "login", "bob").Want(http.StatusSeeOther)
	if author := bob.With("X-Forwarded-User", "Ada@example.com").Publish("").Login; author != "bob" {
		t.Errorf("a header that bob sent made him %q", author)
	}
	stranger.With("X-Forwarded-User", "Ada@example.com").Get("/feed").Want(http.StatusForbidden)
}
