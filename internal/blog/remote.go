package blog

import (
	"context"
	"net"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

// MaxHostLength includes any port.
const MaxHostLength = 128

// IsRemote reports whether the login is name@host, which names someone on another server.
func (l Login) IsRemote() bool { return strings.IndexByte(string(l), '@') >= 0 }

// Name is the login without any host.
func (l Login) Name() Login {
	name, _, _ := strings.Cut(string(l), "@")
	return Login(name)
}

// Host is empty unless the login IsRemote.
func (l Login) Host() string {
	_, host, _ := strings.Cut(string(l), "@")
	return host
}

// ParseAnyLogin is ParseLogin that also reads name@host and @name@host.
func ParseAnyLogin(typed string) (Login, error) {
	name, host, hasHost := strings.Cut(strings.TrimPrefix(strings.TrimSpace(strings.ReplaceAll(typed, "＠", "@")), "@"), "@")
	if !hasHost {
		return ParseLogin(typed)
	}
	login, err := ParseLogin(name)
	if err != nil {
		return "", err
	}
	if host, err = ParseHost(host); err != nil {
		return "", err
	}
	return login + "@" + Login(host), nil
}

var hostNames = idna.New(idna.MapForLookup(), idna.VerifyDNSLength(true), idna.BidiRule())

// ParseHost returns a server's name in ASCII and lower case, with its port unless that is the usual one.
func ParseHost(typed string) (string, error) {
	refusal := Errorf(InvalidParameter, "%.60q is not the name of a server, such as example.com", typed)
	name, port, hasPort := strings.Cut(strings.TrimSpace(typed), ":")
	if len(name) > 4*MaxHostLength || !utf8.ValidString(name) {
		return "", refusal
	}
	host, err := hostNames.ToASCII(name)
	if err != nil {
		return "", refusal
	}
	// Only now is every script's full stop a dot.
	if host = strings.TrimSuffix(host, "."); strings.HasSuffix(host, ".") {
		return "", refusal
	}
	number, _ := strconv.ParseUint(port, 10, 16) // What is no port gives 0.
	if hasPort && number != 443 {
		host = net.JoinHostPort(host, strconv.FormatUint(number, 10))
	}
	if hasPort && strconv.FormatUint(number, 10) != port || len(host) > MaxHostLength {
		return "", refusal
	}
	return host, nil
}

// UserTables are a store's two.
type UserTables interface {
	Users(ctx context.Context, after Login, limit int) ([]User, error)
	RemoteUsers(ctx context.Context, after Login, limit int) ([]User, error)
}

// Everybody pages through the site's own users, and then those of other servers.
func Everybody(store UserTables) func(context.Context, Login, int) ([]User, error) {
	return func(ctx context.Context, after Login, limit int) ([]User, error) {
		if after.IsRemote() {
			return store.RemoteUsers(ctx, after, limit)
		}
		users, err := store.Users(ctx, after, limit)
		if err != nil {
			return nil, err
		}
		if len(users) == limit {
			return users, nil
		}
		remote, err := store.RemoteUsers(ctx, "", limit-len(users))
		return append(users, remote...), err
	}
}

// RecordKey names a Record. Those of one Shelf can be listed.
type RecordKey struct {
	Shelf string `json:"shelf"`
	Name  string `json:"name,omitzero"`
}

// Record is something that federation remembers. Its JSON is part of the stored formats.
type Record struct {
	RecordKey
	// Body is JSON, which only federation reads.
	Body string `json:"body"`
	// It is of no more use once its Owner, if any, is deleted, or after ExpiresAt, if that is set. That is in whole seconds and UTC.
	Owner     Login     `json:"owner,omitzero"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
}
