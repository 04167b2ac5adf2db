package redisconn

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/url"
	"strconv"
	"strings"

	"github.com/mediocregopher/radix/v4"
)

// server is what a URL says about reaching Redis.
type server struct {
	dialer radix.Dialer
	// With a masterSet, the addresses are those of Sentinels that know its primary. Otherwise the first is Redis.
	addresses []string
	masterSet string
	// These are for a Sentinel that asks who is calling.
	sentinelUser, sentinelPassword string
}

// errMalformed stands in for the errors of net/url, which quote what may be part of a password.
var errMalformed = errors.New("it needs a host and a port, and you must percent-encode any / ? # % & or ; in a password")

func parseURL(rawURL string) (s server, err error) {
	parsed, query, err := splitURL(rawURL)
	if err != nil {
		return s, err
	}
	switch parsed.Scheme {
	case "redis", "valkey":
	case "rediss", "valkeys":
		skipVerify, err := strconv.ParseBool(cmp.Or(query.Get("skip_verify"), strconv.FormatBool(query.Has("skip_verify"))))
		if err != nil {
			return s, errors.New("skip_verify is true or false")
		}
		// With no ServerName, each server's certificate must name the host that was dialled.
		s.dialer.NetDialer = &tls.Dialer{Config: &tls.Config{
			MinVersion:         tls.VersionTLS12,
			InsecureSkipVerify: skipVerify, //nolint:gosec // The operator asked for it.
		}}
	default:
		return s, errors.New("it must start with redis:// or rediss://")
	}
	database, err := strconv.Atoi(cmp.Or(query.Get("db"), strings.TrimPrefix(parsed.Path, "/"), "0"))
	if err != nil {
		return s, errors.New("its path must be a database's number")
	}
	if database != 0 { // Some hosted servers have no SELECT.
		s.dialer.SelectDB = strconv.Itoa(database)
	}
	s.dialer.AuthUser = parsed.User.Username()
	s.dialer.AuthPass, _ = parsed.User.Password()
	s.masterSet = query.Get("master_set")
	s.sentinelUser, s.sentinelPassword = query.Get("sentinel_username"), query.Get("sentinel_password")
	if s.masterSet == "" && s.sentinelUser+s.sentinelPassword != "" {
		return s, errors.New("sentinel_username and sentinel_password need master_set")
	}
	if s.sentinelPassword == "" {
		s.sentinelUser, s.sentinelPassword = cmp.Or(s.sentinelUser, s.dialer.AuthUser), s.dialer.AuthPass
	}
	for _, host := range append([]string{parsed.Host}, query["addr"]...) {
		address := url.URL{Host: host}
		s.addresses = append(s.addresses, net.JoinHostPort(cmp.Or(address.Hostname(), parsed.Hostname(), "localhost"), cmp.Or(address.Port(), "6379")))
	}
	return s, nil
}

// splitURL refuses a URL in which punctuation has cut a password short, since its parts would be taken for addresses, and logged.
func splitURL(rawURL string) (*url.URL, url.Values, error) {
	parsed, err := url.Parse(rawURL)
	if err != nil {
		return nil, nil, errMalformed
	}
	// A plus sign stands for itself here, as it does before the host.
	query, err := url.ParseQuery(strings.ReplaceAll(parsed.RawQuery, "+", "%2B"))
	if err != nil {
		return nil, nil, errMalformed
	}
	firstName, _, _ := strings.Cut(parsed.RawQuery, "=")
	if parsed.Fragment != "" || strings.Contains(firstName, "@") || strings.Contains(parsed.RawQuery, "?") {
		return nil, nil, errMalformed
	}
	return parsed, query, nil
}

// dial looks the primary up afresh, so that it follows a failover.
func (s server) dial(ctx context.Context) (radix.Conn, error) {
	address := s.addresses[0]
	if s.masterSet != "" {
		var err error
		if address, err = s.findPrimary(ctx); err != nil {
			return nil, err
		}
	}
	return s.dialer.Dial(ctx, "tcp", address)
}
