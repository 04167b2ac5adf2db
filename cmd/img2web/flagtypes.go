package main

import (
	"fmt"
	"math"
	"net/netip"
	"net/url"
	"os"
	"reflect"
	"strings"
	"unicode"

	"github.com/alecthomas/kong"
	"github.com/dustin/go-humanize"

	"github.com/img2web/img2web/internal/blog"
)

// secretFromFile reads a flag tagged secret from the file that IMG2WEB_<NAME>_FILE names.
func secretFromFile(_ *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
	if !flag.Tag.Has("secret") {
		return nil, nil
	}
	path := os.Getenv(flag.Envs[0] + "_FILE")
	if path == "" {
		return nil, nil
	}
	secret, err := os.ReadFile(path) //nolint:gosec // The operator names the file.
	return firstLine(string(secret)), err
}

// firstLine drops what an editor adds around a secret, but no spaces, which may be part of it.
func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimPrefix(text, "\ufeff"), "\n")
	return strings.TrimSuffix(line, "\r")
}

// decodeWord reads a flag of type "word", whose case, padding and choice of - or _ do not matter.
func decodeWord(ctx *kong.DecodeContext, target reflect.Value) error {
	var typed string
	err := ctx.Scan.PopValueInto("word", &typed)
	word := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(typed)), "-", "_")
	if hyphenated := strings.ReplaceAll(word, "_", "-"); ctx.Value.EnumMap()[hyphenated] {
		word = hyphenated
	}
	target.SetString(word)
	return err
}

// byteSize is typed like 64MiB, 2 GB or 1048576.
type byteSize int64

func (b *byteSize) UnmarshalText(text []byte) error {
	size, err := humanize.ParseBytes(strings.TrimSpace(string(text)))
	if err != nil || size == 0 || size > math.MaxInt64/8 {
		return fmt.Errorf("%q is not a size such as 64MiB", text)
	}
	*b = byteSize(size)
	return nil
}

// sizeLimit is a byteSize for which 0 means no limit.
type sizeLimit byteSize

func (s *sizeLimit) UnmarshalText(text []byte) error {
	if size, err := humanize.ParseBytes(strings.TrimSpace(string(text))); err == nil && size == 0 {
		*s = 0
		return nil
	}
	return (*byteSize)(s).UnmarshalText(text)
}

// loginArg is a login, in any letter case.
type loginArg blog.Login

func (l *loginArg) UnmarshalText(text []byte) error {
	login, err := blog.ParseLogin(string(text))
	*l = loginArg(login)
	return err
}

// items splits repeated flags further, at commas, semicolons and spaces.
func items(flags []string) []string {
	return strings.FieldsFunc(strings.Join(flags, ","), func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) })
}

// parseNetworks takes a bare address for a network of one.
func parseNetworks(flag string, flags []string) (networks []netip.Prefix, err error) {
	for _, typed := range items(flags) {
		network, err := netip.ParsePrefix(typed)
		if address, addressErr := netip.ParseAddr(typed); addressErr == nil {
			network, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %q is not an address, or a network such as 10.0.0.0/8", flag, typed)
		}
		networks = append(networks, network)
	}
	return networks, nil
}

// parseOrigin returns a site's address as a browser would send it.
func parseOrigin(flag, typed string) (*url.URL, error) {
	origin, err := url.Parse(strings.ToLower(strings.TrimRight(strings.TrimSpace(typed), "/")))
	if err != nil || origin.Host == "" || origin.String() != origin.Scheme+"://"+origin.Host || origin.Scheme != "http" && origin.Scheme != "https" {
		return nil, fmt.Errorf("%s: %q must be a scheme and a host with no path, such as https://photos.example.org", flag, typed)
	}
	origin.Host = strings.TrimSuffix(origin.Host, map[string]string{"http": ":80", "https": ":443"}[origin.Scheme])
	return origin, nil
}
