package web

import (
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/about"
	"github.com/img2web/img2web/internal/words"
)

const aboutPath, editAboutPath = "/app/about", adminPath + "/about"

func (h *handler) aboutRoutes() []route.Route {
	return []route.Route{
		{Method: "GET", Path: aboutPath, Access: anyone, Class: read, Handle: h.show(aboutPage)},
		{Method: "GET", Path: editAboutPath, Access: actor, Class: read, Handle: h.show(h.editAboutPage)},
		{Method: "POST", Path: editAboutPath, Access: actor, Class: write, Handle: h.editAbout},
	}
}

// About is what the site says of itself.
func (f frame) About() (blog.AboutPage, error) { return f.h.About.Get(f.r.Context()) }

func aboutPage(*route.Request) (page, error) {
	return page{Template: "about", Title: words.New("About")}, nil
}

func aboutForm(texts blog.AboutPage) page {
	return page{Template: "edit-about", Title: words.New("About"), Section: "admin", Data: texts}
}

func (h *handler) editAboutPage(r *route.Request) (page, error) {
	if err := r.Caller.CheckAdmin(); err != nil {
		return page{}, err
	}
	texts, err := h.About.Get(r.Context())
	return aboutForm(texts), err
}

func (h *handler) editAbout(w http.ResponseWriter, r *route.Request) error {
	if err := r.Caller.CheckAdmin(); err != nil {
		return err
	}
	typed := blog.AboutPage{About: tidy(r.Params.Text("about")), Rules: tidy(r.Params.Text("rules")), Contact: tidy(r.Params.Text("contact"))}
	if err := h.About.Set(r.Context(), r.Caller, about.Edit{About: &typed.About, Rules: &typed.Rules, Contact: &typed.Contact}); err != nil {
		return refusedForm{err, aboutForm(typed)}
	}
	return confirmAt(w, aboutPath, "saved")
}
