package markup

import (
	"net/url"
	"strings"

	"golang.org/x/net/html"
)

// Plain returns another server's HTML as its author would type it here.
func Plain(content string) string {
	var text strings.Builder
	var href string
	var linkStart int
	tokens := html.NewTokenizer(strings.NewReader(content))
	for tokens.Next() != html.ErrorToken {
		switch token := tokens.Token(); {
		case token.Type == html.TextToken:
			text.WriteString(token.Data)
		case token.Type == html.EndTagToken:
			switch token.Data {
			case "p", "pre", "h1", "h2", "h3", "h4", "h5", "h6":
				text.WriteString("\n\n")
			case "li", "ul", "ol":
				text.WriteString("\n")
			case "a":
				text.WriteString(linkSuffix(text.String()[linkStart:], href))
				href = ""
			}
		case token.Data == "br":
			text.WriteString("\n")
		case token.Data == "a":
			href, linkStart = hrefOf(token), text.Len()
		}
	}
	return strings.TrimSpace(text.String())
}

func hrefOf(link html.Token) string {
	for _, attribute := range link.Attr {
		if attribute.Key == "href" {
			return attribute.Val
		}
	}
	return ""
}

// linkSuffix is what a link's text needs in order to lead to the same place without its markup.
func linkSuffix(label, href string) string {
	address, err := url.Parse(href)
	if err != nil {
		return ""
	}
	switch {
	case address.Host == "", strings.HasPrefix(label, "#"), strings.Contains(label, "://"), strings.Count(label, "@") > 1:
		return ""
	// Without its server, a mention would be of whoever has that login here.
	case strings.HasPrefix(label, "@"):
		return "@" + address.Host
	}
	return " (" + href + ")"
}
