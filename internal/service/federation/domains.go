package federation

import (
	"context"
	"encoding/json"
	"iter"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/activitypub"
	"github.com/img2web/img2web/internal/platform/work"
	"github.com/img2web/img2web/internal/service/audit"
)

// Policy is what an admin has said of a domain, and of those below it. The values are part of the API and the stored formats.
type Policy string

// The policies.
const (
	Allow Policy = "allow"
	Block Policy = "block"
)

// Domain has its policy.
type Domain struct {
	Host   string `json:"host"`
	Policy Policy `json:"policy"`
}

// DomainsConfig is what Domains need.
type DomainsConfig struct {
	Store Records
	Mode  Mode
	Audit *audit.Log
	Work  *work.Queue
	Now   func() time.Time
}

// Domains says which servers the site deals with.
type Domains struct {
	config  DomainsConfig
	records records
}

// NewDomains returns Domains.
func NewDomains(config DomainsConfig) *Domains {
	return &Domains{config: config, records: records{config.Store, config.Now}}
}

// IsAllowList reports whether a domain without a policy is refused.
func (d *Domains) IsAllowList() bool { return d.config.Mode == AllowList }

func withoutPort(host string) string {
	name, _, _ := strings.Cut(host, ":")
	return name
}

// policyOf returns that of the longest domain that has one and holds the host, or "".
func (d *Domains) policyOf(ctx context.Context, host string) (policy Policy, _ error) {
	for domain := withoutPort(host); domain != "" && policy == ""; _, domain, _ = strings.Cut(domain, ".") {
		if _, err := d.records.load(ctx, blog.RecordKey{Shelf: domainsShelf, Name: domain}, &policy); err != nil {
			return "", err
		}
	}
	return policy, nil
}

// Admit refuses a host that the site does not deal with.
func (d *Domains) Admit(ctx context.Context, host string) error {
	policy, err := d.policyOf(ctx, host)
	if err != nil {
		return err
	}
	if policy == Block || policy == "" && d.IsAllowList() || host == "" {
		return blog.Causef(activitypub.ErrRefused, blog.Forbidden, "this site does not federate with %q", host)
	}
	return nil
}

// List yields an admin those that have a policy, sorted, from the one after a host.
func (d *Domains) List(ctx context.Context, viewer blog.User, after string) iter.Seq2[Domain, error] {
	return blog.Walk(after, func(domain Domain) string { return domain.Host }, func(after string, limit int) ([]Domain, error) {
		if err := viewer.CheckAdmin(); err != nil {
			return nil, err
		}
		stored, err := d.config.Store.Records(ctx, domainsShelf, after, limit)
		if err != nil {
			return nil, err
		}
		domains := make([]Domain, len(stored))
		for i, record := range stored {
			domains[i].Host = record.Name
			if err := json.Unmarshal([]byte(record.Body), &domains[i].Policy); err != nil {
				return nil, err
			}
		}
		return domains, nil
	})
}

// parseDomain also takes an address there, as people paste one.
func parseDomain(typed string) (string, error) {
	if _, rest, hasScheme := strings.Cut(typed, "://"); hasScheme {
		typed = rest
	}
	typed, _, _ = strings.Cut(typed, "/")
	host, err := blog.ParseHost(strings.TrimLeft(typed[strings.LastIndex(typed, "@")+1:], " *."))
	return withoutPort(host), err
}

// Set lets an admin allow or block a domain, both as typed. A block removes what came from there.
func (d *Domains) Set(ctx context.Context, actor blog.User, domain, typedPolicy string) error {
	if err := actor.CheckAdmin(); err != nil {
		return err
	}
	policy := Policy(strings.ToLower(strings.TrimSpace(typedPolicy)))
	action, isKnown := map[Policy]blog.Action{Allow: blog.DomainAllowed, Block: blog.DomainBlocked}[policy]
	if !isKnown {
		return blog.Errorf(blog.InvalidParameter, "policy must be allow or block, not %.20q", typedPolicy)
	}
	return d.change(ctx, actor, domain, action, func(ctx context.Context, key blog.RecordKey) error {
		return d.records.put(ctx, key, "", forGood, policy)
	})
}

// Clear lets an admin take a domain's policy away. Repeating it is harmless.
func (d *Domains) Clear(ctx context.Context, actor blog.User, domain string) error {
	if err := actor.CheckAdmin(); err != nil {
		return err
	}
	return d.change(ctx, actor, domain, blog.DomainCleared, d.records.DeleteRecord)
}

// change is followed by an erasure whatever it was, since clearing an allowance may leave a domain under a wider block.
func (d *Domains) change(ctx context.Context, actor blog.User, typed string, action blog.Action, write func(context.Context, blog.RecordKey) error) error {
	domain, err := parseDomain(typed)
	if err != nil {
		return err
	}
	if err := d.config.Audit.Record(ctx, actor, blog.Act{Action: action, Detail: domain}); err != nil {
		return err
	}
	return d.config.Work.Commit(ctx, blog.Event{Kind: blog.DomainToErase, Endpoint: domain}, func(ctx context.Context) error {
		return write(ctx, blog.RecordKey{Shelf: domainsShelf, Name: domain})
	})
}

// EraseBlocked is the handler of blog.DomainToErase.
func (s *Service) EraseBlocked(ctx context.Context, event blog.Event) error {
	policy, err := s.config.Domains.policyOf(ctx, event.Endpoint)
	if policy != Block {
		return err
	}
	for user, err := range blog.WalkUsers(ctx, "", s.config.Store.RemoteUsers) {
		if err != nil {
			return err
		}
		if err := s.eraseIfBlocked(ctx, user.Login, event.Endpoint); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) eraseIfBlocked(ctx context.Context, login blog.Login, domain string) error {
	known, err := s.actorOf(ctx, login)
	if err != nil {
		return blog.IgnoreNotFound(err)
	}
	for _, host := range []string{login.Host(), activitypub.HostOf(known.ID)} {
		if !strings.HasSuffix("."+withoutPort(host), "."+domain) {
			continue
		}
		policy, err := s.config.Domains.policyOf(ctx, host)
		if err != nil {
			return err
		}
		if policy == Block {
			defer s.applying.Lock(login)()
			return s.forget(ctx, login)
		}
	}
	return nil
}
