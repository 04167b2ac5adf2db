package account

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"runtime"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/gate"
)

// cost is stored with each hash, so that it can be raised later.
type cost struct {
	memoryKiB, passes uint32
	lanes             uint8
}

// currentCost takes 19 MiB and some tens of milliseconds.
var currentCost = cost{memoryKiB: 19 << 10, passes: 2, lanes: 1}

const (
	phcFormat = "$argon2id$v=19$m=%d,t=%d,p=%d$%s"
	saltBytes = 16
	keyBytes  = 32
)

// hasher leaves half the processors to other requests.
type hasher struct{ turns *gate.Gate }

func newHasher() *hasher {
	return &hasher{gate.New(gate.Config{
		Work:     "checking passwords",
		Capacity: int64(max(1, runtime.GOMAXPROCS(0)/2)),
		Queue:    256,
		MaxWait:  20 * time.Second,
	})}
}

// hash checks the length of a new password, sent as field, and returns its PHC string.
func (h *hasher) hash(ctx context.Context, field, password string) (string, error) {
	if err := blog.CheckText(field, password, blog.MaxPasswordLength); err != nil {
		return "", err
	}
	if utf8.RuneCountInString(password) < blog.MinPasswordLength {
		return "", blog.Errorf(blog.InvalidParameter, "%s must be at least %d characters long", field, blog.MinPasswordLength)
	}
	salt := make([]byte, saltBytes)
	rand.Read(salt)
	key, err := h.derive(ctx, password, salt, currentCost)
	encoded := base64.RawStdEncoding.EncodeToString(salt) + "$" + base64.RawStdEncoding.EncodeToString(key)
	return fmt.Sprintf(phcFormat, currentCost.memoryKiB, currentCost.passes, currentCost.lanes, encoded), err
}

// matches takes as long for an account that has no hash as for one that has.
func (h *hasher) matches(ctx context.Context, hash, password string) (bool, error) {
	stored, salt, want := parseHash(hash)
	got, err := h.derive(ctx, password, salt, stored)
	return err == nil && subtle.ConstantTimeCompare(got, want) == 1, err
}

// parseHash returns no key, which nothing matches, for a hash that it cannot read.
func parseHash(hash string) (stored cost, salt, key []byte) {
	var encoded string
	_, err := fmt.Sscanf(hash, phcFormat, &stored.memoryKiB, &stored.passes, &stored.lanes, &encoded)
	saltText, keyText, _ := strings.Cut(encoded, "$")
	salt, saltErr := base64.RawStdEncoding.DecodeString(saltText)
	key, keyErr := base64.RawStdEncoding.DecodeString(keyText)
	if err != nil || saltErr != nil || keyErr != nil || stored.passes == 0 || stored.lanes == 0 {
		return currentCost, nil, nil
	}
	return stored, salt, key
}

func (h *hasher) derive(ctx context.Context, password string, salt []byte, c cost) ([]byte, error) {
	leave, err := h.turns.Enter(ctx, 1)
	if err != nil {
		return nil, err
	}
	defer leave()
	// Keyboards differ in how they spell an accented letter.
	return argon2.IDKey([]byte(norm.NFC.String(password)), salt, c.passes, c.memoryKiB, c.lanes, keyBytes), nil
}
