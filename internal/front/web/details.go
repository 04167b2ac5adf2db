package web

import (
	"fmt"
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/words"
)

// photoDetails is how one picture was taken, in words.
type photoDetails struct {
	// Number is its picture's, and counts from 1.
	Number int
	Facts  []fact
}

type fact struct{ Name, Value words.Text }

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
	add := func(isKnown bool, name, value words.Text) {
		if isKnown {
			facts = append(facts, fact{name, value})
		}
	}
	// It is the camera's own clock, which is how people remember it.
	add(d.TakenAt != "", words.New("Taken"), words.Join(", ", words.Date(d.Time()), words.Verbatim(d.Time().Format("15:04"))))
	add(d.Camera != "", words.New("Camera"), words.Verbatim(d.Camera))
	add(d.Lens != "", words.New("Lens"), words.Verbatim(d.Lens))
	add(d.FocalLength != 0, words.New("Focal length"), words.New("%v mm", d.FocalLength))
	add(d.Aperture != 0, words.New("Aperture"), words.Verbatim(fmt.Sprintf("f/%g", d.Aperture)))
	add(d.Exposure != "", words.New("Exposure"), words.New("%s s", d.Exposure))
	add(d.ISO != 0, words.Verbatim("ISO"), words.Verbatim(fmt.Sprint(d.ISO)))
	add(d.Artist != "", words.New("Artist"), words.Verbatim(d.Artist))
	add(d.Copyright != "", words.New("Copyright"), words.Verbatim(d.Copyright))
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
