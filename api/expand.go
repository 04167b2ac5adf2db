package api

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/view"
)

const expandParam = "expand"

// expansion reads a list of words, whatever parts them, from one parameter or several.
func expansion(p *form.Params) (expand view.Expand, _ error) {
	for _, text := range p.Texts(expandParam) {
		for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;+|", r) }) {
			switch word {
			case "author":
				expand.Author = true
			case "reactions":
				expand.Reactions = true
			default:
				return expand, blog.Errorf(blog.InvalidParameter, "expand takes author and reactions, not %.20q", word)
			}
		}
	}
	return expand, nil
}

// personJSON is a login, with the name and the avatar if they were asked for.
type personJSON struct {
	Login       blog.Login `json:"login"`
	DisplayName *string    `json:"display_name,omitempty"`
	AvatarURL   *string    `json:"avatar_url,omitempty"`
}

func toPersonJSON(user blog.User, expand view.Expand) personJSON {
	if !expand.Author {
		return personJSON{Login: user.Login}
	}
	return personJSON{Login: user.Login, DisplayName: new(user.DisplayName), AvatarURL: new(user.AvatarPath())}
}

// postFormat is how a request wants its posts.
type postFormat struct {
	// signer is zero unless the request asks for signed addresses.
	signer post.Signer
	expand view.Expand
}

func (h *handler) postFormatOf(r *route.Request) (format postFormat, err error) {
	if format.expand, err = expansion(&r.Params); err != nil {
		return format, err
	}
	if imagesParam(r) == "signed" {
		format.signer, err = h.Posts.Signer(r.Context(), r.Caller)
	}
	return format, err
}

// appendPosts appends the JSON of the ith of some posts, without its closing brace.
type appendPosts func(dst []byte, i int) []byte

// encoderOf reads what the format adds to the posts.
func (h *handler) encoderOf(r *route.Request, format postFormat, posts []*blog.Post) (appendPosts, error) {
	showsDetails, err := h.Views.ShowsDetails(r.Context(), r.Caller, posts)
	if err != nil {
		return nil, err
	}
	origins, err := h.Views.ImageOrigins(r.Context(), posts)
	if err != nil {
		return nil, err
	}
	plain := func(dst []byte, i int) []byte {
		if posts[i].InTrash() {
			return h.appendTrashed(dst, posts[i])
		}
		style := postStyle{withDetails: showsDetails[i]}
		if origins != nil {
			style.origin = origins[i]
		}
		if !format.signer.IsZero() && style.origin == "" {
			style.query = format.signer.QueryFor(posts[i].Ref())
		}
		return appendVia(h.appendPost(dst, posts[i], style), posts[i])
	}
	if format.expand == (view.Expand{}) {
		return plain, nil
	}
	expanded, err := h.Views.Posts(r.Context(), r.Caller, posts, format.expand)
	return func(dst []byte, i int) []byte { return appendExpansion(plain(dst, i), &expanded[i], format.expand) }, err
}

func appendExpansion(dst []byte, post *view.Post, expand view.Expand) []byte {
	if expand.Author {
		author, _ := json.Marshal(toPersonJSON(post.By, expand)) // Strings always encode.
		dst = append(append(dst, `,"author":`...), author...)
	}
	if expand.Reactions {
		dst = strconv.AppendInt(append(dst, `,"likes":`...), int64(post.Likes), 10)
		dst = strconv.AppendInt(append(dst, `,"comments":`...), int64(post.Comments), 10)
		dst = strconv.AppendBool(append(dst, `,"liked":`...), post.Liked)
		dst = strconv.AppendInt(append(dst, `,"reposts":`...), int64(post.Reposts), 10)
		dst = strconv.AppendBool(append(dst, `,"reposted":`...), post.Reposted)
	}
	return dst
}
