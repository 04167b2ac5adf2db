package route

import "net/url"

// The pages at which people use a code. A code is in the query, which is never logged.
const (
	SignUpPath = "/app/sign-up"
	ResetPath  = "/app/reset"
)

// ConsentPath is the page to which an app sends people, to let it use their account.
const ConsentPath = "/oauth/authorize"

// InviteURL is the link that an admin hands to a newcomer.
func InviteURL(origin, code string) string {
	return origin + SignUpPath + "?invite=" + url.QueryEscape(code)
}

// ResetURL is the link that an admin hands to someone who has lost their password.
func ResetURL(origin, code string) string {
	return origin + ResetPath + "?code=" + url.QueryEscape(code)
}
