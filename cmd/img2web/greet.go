package main

import (
	"github.com/img2web/img2web/internal/front/route"
)

func (c *serveCommand) greet(streams console, address string) {
	streams.printf("img2web is serving at %s, with its data in %s.\n", address, c.describeStore())
	switch {
	case c.Auth == "jwt":
		streams.printf("Callers send tokens from %s. Each gets an account by POST /login.\n", c.JWTIssuer)
	case c.GatewayIDHeader != "":
		streams.printf("Callers are whoever the header %s says: let only your gateway reach this port.\n", c.GatewayIDHeader)
	case c.Auth == "gateway":
		streams.printf("Callers are believed to be who they say: let only your gateway reach this port. Try:\n  curl %s/login -d login=ada\n", address)
	case c.Signup == "closed":
		streams.printf("Sign-up is closed. An admin invites people from the pages, or with img2web user invite.\n")
	default:
		streams.printf("Open it in a browser, or try:\n  curl %s/users -d login=ada -d password=correct-horse\n", address)
	}
	if c.Visibility == "members" && c.Signup == "open" && c.hasPasswords() {
		streams.printf("Anyone can still become a member by signing up; --signup closed stops that.\n")
	}
}

// greetFirstAdmin is for a site without accounts. It has no code where there are no passwords.
func greetFirstAdmin(streams console, address, code string) {
	if code == "" {
		streams.printf("The site has no accounts yet. To make its first admin, run these with the same flags for storage and --auth:\n  img2web user add ada\n  img2web user admin ada\n")
		return
	}
	streams.printf("The site has no accounts yet. This link makes its first admin. It works once, until the next start:\n  %s\n", route.InviteURL(address, code))
}
