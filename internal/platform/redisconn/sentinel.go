package redisconn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"

	"github.com/mediocregopher/radix/v4"
)

// findPrimary returns the address from the first Sentinel that gives one.
func (s server) findPrimary(ctx context.Context) (string, error) {
	var failures error
	for _, sentinel := range s.addresses {
		primary, err := s.askForPrimary(ctx, sentinel)
		if err == nil {
			return primary, nil
		}
		failures = errors.Join(failures, fmt.Errorf("the Sentinel at %s: %w", sentinel, err))
	}
	return "", failures
}

func (s server) askForPrimary(ctx context.Context, sentinel string) (string, error) {
	// One that is silent must leave time for the others.
	ctx, cancel := context.WithTimeout(ctx, timeout/4)
	defer cancel()
	conn, err := radix.Dialer{NetDialer: s.dialer.NetDialer}.Dial(ctx, "tcp", sentinel)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	var primary []string
	ask := func() error {
		return conn.Do(ctx, radix.Cmd(&primary, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", s.masterSet))
	}
	// It signs in only when told to, since a Sentinel that has no password refuses one.
	err = ask()
	if code := errorCode(err); code == "NOAUTH" || code == "NOPERM" {
		if err := conn.Do(ctx, radix.Cmd(nil, "AUTH", cmp.Or(s.sentinelUser, "default"), s.sentinelPassword)); err != nil {
			return "", fmt.Errorf("sign in (if its password is not the primary's, give sentinel_password): %w", err)
		}
		err = ask()
	}
	if err != nil {
		return "", err
	}
	if len(primary) != 2 {
		return "", fmt.Errorf("it knows no primary named %q", s.masterSet)
	}
	return net.JoinHostPort(primary[0], primary[1]), nil
}
