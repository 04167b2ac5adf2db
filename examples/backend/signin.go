package main

import (
	"crypto/ed25519"
	"encoding/json"
	"io"
	"net/http"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

// signIn issues tokens. With a hosted sign-in, such as Auth0 or Keycloak, you need none of this.
type signIn struct {
	issuer string
	public jose.JSONWebKey
	signer jose.Signer
}

func newSignIn(issuer string) (*signIn, error) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.EdDSA, Key: private}, nil)
	return &signIn{issuer: issuer, public: jose.JSONWebKey{Key: public, Use: "sig"}, signer: signer}, err
}

func (s *signIn) discovery(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, map[string]string{"issuer": s.issuer, "jwks_uri": s.issuer + "/keys"})
}

func (s *signIn) keys(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, jose.JSONWebKeySet{Keys: []jose.JSONWebKey{s.public}})
}

// token believes whoever asks. Your own would check their session here.
func (s *signIn) token(w http.ResponseWriter, r *http.Request) {
	token, err := jwt.Signed(s.signer).Claims(jwt.Claims{
		Issuer: s.issuer, Audience: jwt.Audience{"photos"}, Subject: r.URL.Query().Get("user"), Expiry: jwt.NewNumericDate(time.Now().Add(time.Hour)),
	}).Serialize()
	if err != nil {
		http.Error(w, "could not sign a token", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/jwt")
	_, _ = io.WriteString(w, token) // It fails only if the client has left.
}

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // It fails only if the client has left.
}
