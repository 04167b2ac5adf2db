package redisconn

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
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
}

func parseURL(rawURL string) (s server, err error) {
	parsed, err := url.Parse(rawURL)
	if err != nil {
		return s, errors.Unwrap(err) // The whole error would repeat the password.
	}
	query := parsed.Query()
	switch parsed.Scheme {
	case "redis", "valkey":
	case "rediss", "valkeys":
		skipVerify, err := strconv.ParseBool(cmp.Or(query.Get("skip_verify"), strconv.FormatBool(query.Has("skip_verify"))))
		if err != nil {
			return s, errors.New("skip_verify is true or false")
		}
		s.dialer.NetDialer = &tls.Dialer{Config: &tls.Config{
			MinVersion: tls.VersionTLS12, ServerName: cmp.Or(parsed.Hostname(), "localhost"),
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
	for _, host := range append([]string{parsed.Host}, query["addr"]...) {
		address := url.URL{Host: host}
		s.addresses = append(s.addresses, net.JoinHostPort(cmp.Or(address.Hostname(), parsed.Hostname(), "localhost"), cmp.Or(address.Port(), "6379")))
	}
	return s, nil
}

// dial looks the primary up afresh, so that it follows a failover.
func (s server) dial(ctx context.Context) (radix.Conn, error) {
	if s.masterSet == "" {
		return s.dialer.Dial(ctx, "tcp", s.addresses[0])
	}
	var failures error
	for _, sentinel := range s.addresses {
		primary, err := s.askForPrimary(ctx, sentinel)
		if err == nil {
			return s.dialer.Dial(ctx, "tcp", primary)
		}
		failures = errors.Join(failures, err)
	}
	return nil, failures
}

func (s server) askForPrimary(ctx context.Context, sentinel string) (string, error) {
	// One that is silent must leave time for the others.
	ctx, cancel := context.WithTimeout(ctx, timeout/4)
	defer cancel()
	conn, err := radix.Dial(ctx, "tcp", sentinel)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	var primary []string
	if err := conn.Do(ctx, radix.Cmd(&primary, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", s.masterSet)); err != nil {
		return "", err
	}
	if len(primary) != 2 {
		return "", fmt.Errorf("the Sentinel at %s does not know %q", sentinel, s.masterSet)
	}
	return net.JoinHostPort(primary[0], primary[1]), nil
}
