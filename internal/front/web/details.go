package web

import (
	"fmt"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/account"
)

// photoDetails is how one picture was taken, in words.
type photoDetails struct {
	// Number is its picture's, and counts from 1.
	Number int
	Facts  []fact
}

type fact struct{ Name, Value string }

// PhotoDetails is empty for a viewer from whom the author keeps them.
func (c card) PhotoDetails() (all []photoDetails) {
	for position, image := range c.Images {
		if c.showsDetails && image.Details != "" {
			all = append(all, photoDetails{position + 1, factsOf(image.Details.Decode())})
		}
	}
	return all
}

func factsOf(d blog.Details) (facts []fact) {
	add := func(name string, isKnown bool, format string, value any) {
		if isKnown {
			facts = append(facts, fact{name, fmt.Sprintf(format, value)})
		}
	}
	// It is the camera's own clock, which is how people remember it.
	add("Taken", d.TakenAt != "", "%s", d.Time().Format("2 January 2006, 15:04"))
	add("Camera", d.Camera != "", "%s", d.Camera)
	add("Lens", d.Lens != "", "%s", d.Lens)
	add("Focal length", d.FocalLength != 0, "%g mm", d.FocalLength)
	add("Aperture", d.Aperture != 0, "f/%g", d.Aperture)
	add("Exposure", d.Exposure != "", "%s s", d.Exposure)
	add("ISO", d.ISO != 0, "%d", d.ISO)
	add("Artist", d.Artist != "", "%s", d.Artist)
	add("Copyright", d.Copyright != "", "%s", d.Copyright)
	return facts
}

// SharesDetails is the caller's choice, or else the site's.
func (s settings) SharesDetails() (bool, error) {
	profile, err := s.h.Views.Profile(s.r.Context(), s.r.Caller, s.r.Caller.Login)
	return profile.SharesDetails, err
}

func (h *handler) setPhotoDetails(w http.ResponseWriter, r *route.Request) error {
	edit := account.ProfileEdit{PhotoDetails: new(r.Params.Word("photo_details") != "")}
	if _, err := h.Accounts.EditProfile(r.Context(), r.Caller, r.Caller.Login, edit); err != nil {
		return h.refusedSetting(r, err)
	}
	return confirmAt(w, settingsPath, "saved")
}
