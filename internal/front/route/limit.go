package route

import (
	"net/http"
	"strconv"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/ratelimit"
)

// accountsPerAddress is how many accounts' worth of failed sign-ins one address may have.
const accountsPerAddress = 3

// limit counts the request against its caller, or else its address.
func (d *Desk) limit(w http.ResponseWriter, r *Request, class ratelimit.Class) error {
	rule, limited := d.config.Limits[class]
	if !limited {
		return nil
	}
	who := "user:" + string(r.Caller.Login)
	// A new account's token must not buy more sign-ups.
	if r.Caller.Login == "" || class == ratelimit.Signup {
		who = r.network()
	}
	return d.announce(w, class, rule, d.config.Limiter.Take(r.Context(), string(class)+":"+who, rule))
}

// GuardPassword runs a check of login's password under the limit on failures.
// They count by address, and by account and address, but never by account
// alone: that would let a stranger lock its owner out.
func (r *Request) GuardPassword(w http.ResponseWriter, login string, check func() error) error {
	rule, limited := r.desk.config.Limits[ratelimit.Login]
	if !limited {
		return check()
	}
	canonical, _ := blog.ParseLogin(login)
	wide := rule
	wide.Limit *= accountsPerAddress
	byAddress := string(ratelimit.Login) + ":" + r.network()
	consult := func(counting bool) error {
		decide := r.desk.config.Limiter.Check
		if counting {
			decide = r.desk.config.Limiter.Take
		}
		if decision := decide(r.Context(), byAddress, wide); !decision.Allowed {
			return r.desk.announce(w, ratelimit.Login, wide, decision)
		}
		return r.desk.announce(w, ratelimit.Login, rule, decide(r.Context(), byAddress+" "+string(canonical), rule))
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

func (d *Desk) announce(w http.ResponseWriter, class ratelimit.Class, rule ratelimit.Rule, decision ratelimit.Decision) error {
	name, wait := `"`+string(class)+`"`, wholeSeconds(decision.Wait)
	w.Header().Set("Ratelimit-Policy", name+";q="+strconv.Itoa(rule.Limit)+";w="+wholeSeconds(rule.Window))
	w.Header().Set("Ratelimit", name+";r="+strconv.Itoa(decision.Remaining)+";t="+wait)
	if decision.Allowed {
		return nil
	}
	d.config.OnLimited(class)
	w.Header().Set("Retry-After", wait)
	return blog.Errorf(blog.RateLimited, "too many %s requests; try again in %s s", class, wait)
}

func wholeSeconds(d time.Duration) string {
	return strconv.FormatInt(int64((d+time.Second-1)/time.Second), 10)
}
