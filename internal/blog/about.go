package blog

import (
	"regexp"
	"strings"
)

// AboutDocument is the name under which a site's AboutPage is stored.
const AboutDocument = "about"

// AboutPage is what a site says of itself. Its JSON is part of the API and the stored formats.
type AboutPage struct {
	About string `json:"about"`
	// Rules has one on each line.
	Rules   string `json:"rules"`
	Contact string `json:"contact"`
}

// RuleList returns the rules without the empty lines, and without any bullets or numbers that were typed before them.
func (a AboutPage) RuleList() (rules []string) {
	for line := range strings.Lines(a.Rules) {
		if rule := listMarker.ReplaceAllString(strings.TrimSpace(line), ""); rule != "" {
			rules = append(rules, rule)
		}
	}
	return rules
}

var listMarker = regexp.MustCompile(`^([-*•]|\d{1,2}[.)])\s+`)
