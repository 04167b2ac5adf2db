// Package ratelimit counts requests in a rolling window, in memory or in Redis.
package ratelimit

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Class is a kind of request that has a limit of its own.
type Class string

// The classes, as --rate-limit names them. Login counts only failures.
const (
	Read      Class = "read"
	Post      Class = "post"
	Subscribe Class = "subscribe"
	React     Class = "react"
	Report    Class = "report"
	Signup    Class = "signup"
	Login     Class = "login"
)

// Rule admits Limit requests in any Window, at least Gap apart.
type Rule struct {
	Limit  int
	Window time.Duration
	Gap    time.Duration
}

// Rules has no entry for a class without a limit.
type Rules map[Class]Rule

// Defaults stop abuse and trouble no person.
func Defaults() Rules {
	return Rules{
		Read:      {Limit: 3000, Window: time.Minute},
		Post:      {Limit: 300, Window: 10 * time.Minute},
		Subscribe: {Limit: 1000, Window: 10 * time.Minute},
		React:     {Limit: 1000, Window: 10 * time.Minute},
		Report:    {Limit: 30, Window: time.Hour},
		Signup:    {Limit: 100, Window: time.Hour},
		Login:     {Limit: 10, Window: 10 * time.Minute},
	}
}

// Decision is a limiter's answer. A refused request is not counted.
type Decision struct {
	Allowed   bool
	Remaining int
	// Wait is how long until a refused request would be allowed or, for an
	// allowed one, until the oldest request leaves the window.
	Wait time.Duration
}

// Limiter applies rules to keys.
type Limiter interface {
	// Take counts a request if the rule allows it.
	Take(ctx context.Context, key string, rule Rule) Decision
	// Check says what Take would, and counts nothing.
	Check(ctx context.Context, key string, rule Rule) Decision
}

var (
	paddedSeparator = regexp.MustCompile(`\s*([=/,])\s*`)
	ruleSyntax      = regexp.MustCompile(`^(\d+)/([\w.]+)(?:,gap=([\w.]+))?$`)
)

// ParseRules applies settings to the defaults, in order. A setting is off, on,
// CLASS=off or CLASS=N/WINDOW[,gap=D]; one string may hold several, separated
// by spaces, commas or semicolons.
func ParseRules(settings []string) (Rules, error) {
	text := paddedSeparator.ReplaceAllString(strings.ToLower(strings.Join(settings, ";")), "$1")
	text = strings.NewReplacer(",gap=", ",gap=", ",", " ", ";", " ").Replace(text)
	rules := Defaults()
	for setting := range strings.FieldsSeq(text) {
		name, value, _ := strings.Cut(setting, "=")
		_, known := Defaults()[Class(name)]
		switch {
		case setting == "off":
			clear(rules)
		case setting == "on":
			rules = Defaults()
		case !known:
			return nil, fmt.Errorf("rate limit %q: the class must be read, post, subscribe, react, report, signup or login", setting)
		case value == "off":
			delete(rules, Class(name))
		default:
			rule, ok := parseRule(value)
			if !ok {
				return nil, fmt.Errorf("rate limit %q: write it like %s=100/1m or %[2]s=100/1m,gap=2s, with a gap no longer than the window", setting, name)
			}
			rules[Class(name)] = rule
		}
	}
	return rules, nil
}

func parseRule(text string) (rule Rule, ok bool) {
	parts := ruleSyntax.FindStringSubmatch(text)
	if parts == nil {
		return rule, false
	}
	limit, err := strconv.ParseInt(parts[1], 10, 32)
	rule = Rule{Limit: int(limit), Window: parseDuration(parts[2])}
	if parts[3] != "" {
		rule.Gap = parseDuration(parts[3])
	}
	return rule, err == nil && rule.Limit > 0 && rule.Window >= time.Millisecond && rule.Gap >= 0 && rule.Gap <= rule.Window
}

// parseDuration also reads a bare unit, as in 100/m. It returns -1 for nonsense.
func parseDuration(text string) time.Duration {
	if text[0] > '9' {
		text = "1" + text
	}
	duration, err := time.ParseDuration(text)
	if err != nil {
		return -1
	}
	return duration
}
