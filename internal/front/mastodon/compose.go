package mastodon

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/reaction"
	"github.com/img2web/img2web/internal/service/upload"
)

func (h *handler) composeRoutes() []route.Route {
	return []route.Route{
		{Method: "POST", Path: v1 + "/statuses", Access: actor, Class: write, Scope: "write:statuses", Handle: h.createStatus},
		{Method: "PUT", Path: statusPath, Access: actor, Class: write, Scope: "write:statuses", Handle: h.onStatus(h.editStatus)},
		{Method: "DELETE", Path: statusPath, Access: actor, Class: write, Scope: "write:statuses", Handle: h.onStatus(h.deleteStatus)},
	}
}

// checkExtras refuses what the site lacks. Leaving it out would publish something other than was written.
func checkExtras(r *route.Request) error {
	switch {
	case r.Params.HasWithin("poll[options]") || len(listParam(r, "poll[options]")) > 0:
		return errPoll
	case r.Params.Word("scheduled_at") != "":
		return invalid("this site cannot schedule a post; post it now, or keep it as a draft")
	case r.Params.Word("quoted_status_id") != "" || r.Params.Word("quote_id") != "":
		return invalid("this site has no quotes; reply to the post instead")
	}
	return nil
}

func (h *handler) createStatus(w http.ResponseWriter, r *route.Request) error {
	key, err := form.IdempotencyKey(r.Header)
	if err != nil {
		return err
	}
	if err := checkExtras(r); err != nil {
		return err
	}
	if parent := r.Params.Word("in_reply_to_id"); parent != "" {
		return h.reply(w, r, parent, key)
	}
	visibility, err := askedVisibility(r, defaultVisibility(r.Caller))
	if err != nil {
		return err
	}
	alts, err := altsOf(r)
	if err != nil {
		return err
	}
	draft := upload.Draft{AltsByID: map[blog.ID]string{}}
	draft.Caption, draft.Visibility, draft.IdempotencyKey = r.Params.Text("status"), visibility, key
	draft.Sensitive, draft.Warning = isSet(r, "sensitive"), r.Params.Word("spoiler_text")
	for _, text := range listParam(r, "media_ids") {
		id, _ := parseID(text) // What is no id is no upload.
		draft.IDs = append(draft.IDs, blog.ID(id))
		if alt, sent := alts[text]; sent {
			draft.AltsByID[blog.ID(id)] = alt
		}
	}
	made, err := h.Uploads.Post(r.Context(), r.Caller, draft)
	if err != nil {
		return err
	}
	return writeOne(h, w, r, (*presenter).statuses, made)
}

// altsOf returns the new alt texts, by their attachments' ids.
func altsOf(r *route.Request) (map[string]string, error) {
	return r.Params.Pairs("media_attributes", "id", "description")
}

// reply comments on a post, also if it answers another comment there.
func (h *handler) reply(w http.ResponseWriter, r *route.Request, parentID, idempotencyKey string) error {
	parent, err := h.statusRefOf(r.Context(), parentID)
	if err != nil {
		return err
	}
	visibility, err := askedVisibility(r, blog.Public)
	if err != nil {
		return err
	}
	if r.Params.Word("spoiler_text") != "" {
		if err := h.checkWarningIsThePosts(r, parent.post); err != nil {
			return err
		}
	}
	if len(listParam(r, "media_ids")) > 0 {
		return invalid("a reply on this site is text only; remove the picture, or post it by itself")
	}
	comment, err := h.Reactions.AddComment(r.Context(), r.Caller, parent.post, reaction.Draft{Text: r.Params.Text("status"), Visibility: visibility, IdempotencyKey: idempotencyKey})
	if err != nil {
		return err
	}
	return writeOne(h, w, r, (*presenter).replies, comment)
}

// checkWarningIsThePosts lets through the warning that an app copies into a reply. A comment has no cover of its own.
func (h *handler) checkWarningIsThePosts(r *route.Request, ref blog.PostRef) error {
	seen, err := h.Posts.Get(r.Context(), r.Caller, ref.Author, ref.ID)
	if err != nil {
		return err
	}
	if seen.Warning == "" || !strings.HasSuffix(r.Params.Word("spoiler_text"), seen.Warning) {
		return invalid("a reply on this site cannot have a content warning of its own; remove the warning to send it")
	}
	return nil
}

func (h *handler) editStatus(w http.ResponseWriter, r *route.Request, ref statusRef) error {
	seen, err := h.Posts.Get(r.Context(), r.Caller, ref.post.Author, ref.post.ID)
	if err != nil {
		return err
	}
	if err := checkExtras(r); err != nil {
		return err
	}
	if ref.isReply() {
		return invalid("a reply on this site cannot be edited; delete it and write it again")
	}
	alts, err := h.editedAlts(r, seen.Post)
	if err != nil {
		return err
	}
	edit := blog.Edit{Caption: r.Params.Optional("status"), Alts: alts}
	if edit.Sensitive, err = r.Params.Flag("sensitive"); err != nil {
		return err
	}
	if r.Params.Optional("spoiler_text") != nil {
		edit.Warning = new(r.Params.Word("spoiler_text"))
	}
	edited, err := h.Posts.Edit(r.Context(), r.Caller, ref.post.Author, ref.post.ID, edit)
	if err != nil {
		return err
	}
	return writeOne(h, w, r, (*presenter).statuses, edited)
}

var errOtherPictures = invalid("an edit on this site cannot add, remove or reorder pictures; delete the post and make it again")

// editedAlts returns all of a post's alt texts after an edit, or nil if it leaves them alone.
func (h *handler) editedAlts(r *route.Request, post *blog.Post) ([]string, error) {
	changed, err := altsOf(r)
	if err != nil {
		return nil, err
	}
	positions, err := h.positionsIn(r, post)
	if err != nil {
		return nil, err
	}
	kept := listParam(r, "media_ids")
	for i, id := range kept {
		if position, found := positions[id]; !found || position != i || len(kept) != len(post.Images) {
			return nil, errOtherPictures
		}
	}
	if len(changed) == 0 {
		return nil, nil
	}
	alts := post.Alts()
	for id, alt := range changed {
		position, found := positions[id]
		if !found {
			return nil, errOtherPictures
		}
		alts[position] = alt
	}
	return alts, nil
}

// positionsIn maps the ids of a post's pictures to their places. An app may still know one by its upload's id.
func (h *handler) positionsIn(r *route.Request, post *blog.Post) (map[string]int, error) {
	positions := map[string]int{}
	for position := range post.Images {
		positions[pictureID(post.ID, position)] = position
	}
	uploads, err := h.Uploads.Recent(r.Context(), r.Caller.Login)
	for _, used := range uploads {
		if used.Post == post.ID && used.Position < len(post.Images) {
			positions[spellID(used.ID)] = used.Position
		}
	}
	return positions, err
}

// deleteStatus returns the status with its text, from which an app can draft it again.
func (h *handler) deleteStatus(w http.ResponseWriter, r *route.Request, ref statusRef) error {
	status, source, err := h.status(r, ref)
	redraft := object{"text": source.Text}
	switch {
	case ref.isReply() && (err == nil || blog.CodeOf(err) == blog.NotFound):
		// One's own comment goes even if its post is now hidden, though there is then nothing to return.
		err = cmp.Or(h.Reactions.DeleteComment(r.Context(), r.Caller, ref.post, ref.comment), err)
	case err == nil:
		redraft["media_attachments"], err = h.deletePost(r, ref.post)
	}
	if err != nil {
		return err
	}
	return writeAmended(w, status, redraft)
}

// deletePost returns the post's pictures, as uploads that can be posted again unless the app has no use for those.
func (h *handler) deletePost(r *route.Request, ref blog.PostRef) ([]attachmentJSON, error) {
	p, err := h.presenter(r)
	if err != nil {
		return nil, err
	}
	seen, err := h.Posts.Get(r.Context(), r.Caller, ref.Author, ref.ID)
	if err != nil {
		return nil, err
	}
	pictures := pictures(p.origin, seen.Ref(), seen.Images, p.signerUnless(seen.IsPublic))
	if !isSet(r, "delete_media") {
		spares, err := h.Uploads.KeepForRedraft(r.Context(), r.Caller.Login, seen.Post)
		if err != nil {
			return nil, err
		}
		for i, spare := range spares {
			pictures[i] = p.upload(spare)
		}
	}
	return pictures, h.Posts.Delete(r.Context(), r.Caller, ref.Author, ref.ID)
}
