package route

import (
	"cmp"
	"net/http"
	"strconv"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/words"
)

// accountsPerAddress is how many accounts' worth of failed sign-ins one address may have.
const accountsPerAddress = 3

// Limit counts the request against its caller, or else its address.
func (r *Request) Limit(w http.ResponseWriter, class ratelimit.Class) error {
	a := r.admission
	rule, limited := a.config.Limits[class]
	if !limited {
		return nil
	}
	who := "user:" + string(r.Caller.Login)
	// A new account's token must not buy more sign-ups.
	if r.Caller.Login == "" || class == ratelimit.Signup {
		who = r.network()
	}
	return a.announce(w, class, rule, a.config.Limiter.Take(r.Context(), string(class)+":"+who, rule))
}

// LimitSignUp counts a sign-up against its invitation, if that is good, and otherwise with the strangers at its address.
func (r *Request) LimitSignUp(w http.ResponseWriter) error {
	a, code := r.admission, r.Params.Word("invite")
	rule, limited := a.config.Limits[ratelimit.Signup]
	if !limited || code == "" {
		return r.Limit(w, ratelimit.Signup)
	}
	invite, err := a.config.Accounts.CheckInvite(r.Context(), code)
	if err != nil {
		return cmp.Or(r.Limit(w, ratelimit.Signup), err)
	}
	// All whom it admits may share one address, and each may need a second try.
	rule.Limit, rule.Gap = rule.Limit+2*invite.Uses, 0
	return a.announce(w, ratelimit.Signup, rule, a.config.Limiter.Take(r.Context(), "invite:"+invite.ID, rule))
}

// authenticateWithinLimit looks up no new token from an address that has sent this instance as many
// dead ones as it may send reads. Limit comes too late for that, since it counts by the caller.
func (r *Request) authenticateWithinLimit() (blog.User, *blog.Grant, error) {
	a, ctx := r.admission, r.Context()
	rule, limited := a.config.Limits[ratelimit.Read]
	if !limited {
		return a.authenticate(ctx, r.Token)
	}
	rule.Gap = 0
	user, grant, err := a.authenticate(cache.Guard(ctx, func() error {
		if decision := a.deadTokens.Check(ctx, r.network(), rule); !decision.Allowed {
			return blog.Errorf(blog.RateLimited, "too many requests from this address had tokens that are not valid; try again in %s", inWords(decision.Wait))
		}
		return nil
	}), r.Token)
	if blog.CodeOf(err) == blog.Unauthenticated {
		a.deadTokens.Take(ctx, r.network(), rule)
	}
	return user, grant, err
}

// GuardPassword runs a check of login's password under the limit on failures.
// They count by address, and by account and address, but never by account
// alone: that would let a stranger lock its owner out. A new password starts the account's count again.
func (r *Request) GuardPassword(w http.ResponseWriter, login string, check func() error) error {
	rule, limited := r.admission.config.Limits[ratelimit.Login]
	if !limited {
		return check()
	}
	account, _ := blog.ParseLogin(login)
	user, _ := r.admission.named(r.Context(), login)
	byAccount := " " + string(cmp.Or(user.Login, account)) + " " + strconv.FormatInt(user.TokenGeneration, 10)
	wide := rule
	wide.Limit *= accountsPerAddress
	byAddress := string(ratelimit.Login) + ":" + r.network()
	consult := func(counting bool) error {
		decide := r.admission.config.Limiter.Check
		if counting {
			decide = r.admission.config.Limiter.Take
		}
		if decision := decide(r.Context(), byAddress, wide); !decision.Allowed {
			return r.admission.announce(w, ratelimit.Login, wide, decision)
		}
		return r.admission.announce(w, ratelimit.Login, rule, decide(r.Context(), byAddress+byAccount, rule))
	}
	if err := consult(false); err != nil {
		return err
	}
	err := check()
	// A right password is checked against the limit again, or a burst of
	// guesses sent together would all get their answers.
	code := blog.CodeOf(err)
	if refusal := consult(code == blog.WrongPassword || code == blog.UnknownLogin); refusal != nil {
		return refusal
	}
	return err
}

func (a *Admission) announce(w http.ResponseWriter, class ratelimit.Class, rule ratelimit.Rule, decision ratelimit.Decision) error {
	name, wait := `"`+string(class)+`"`, wholeSeconds(decision.Wait)
	w.Header().Set("Ratelimit-Policy", name+";q="+strconv.Itoa(rule.Limit)+";w="+wholeSeconds(rule.Window))
	w.Header().Set("Ratelimit", name+";r="+strconv.Itoa(decision.Remaining)+";t="+wait)
	if decision.Allowed {
		return nil
	}
	a.config.OnLimited(class)
	w.Header().Set("Retry-After", wait)
	return blog.Errorf(blog.RateLimited, "too many %s requests; try again in %s", class, inWords(decision.Wait))
}

// inWords rounds up.
func inWords(wait time.Duration) words.Text {
	in := func(unit time.Duration) int { return int((wait + unit - 1) / unit) }
	switch {
	case wait > 2*time.Hour:
		return words.New("%d hours", in(time.Hour))
	case wait > time.Minute:
		return words.New("%d minutes", in(time.Minute))
	}
	return words.New("%d seconds", in(time.Second))
}

func wholeSeconds(d time.Duration) string {
	return strconv.FormatInt(int64((d+time.Second-1)/time.Second), 10)
}
