package compat

import (
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
)

func fillImports(t *testing.T, s *app.Site) {
	_, err := s.Store.ReplaceImport(t.Context(), blog.Import{Login: "gone", Job: 1, Status: `{"state":"done"}`}, 0)
	testenv.Check(t, err)
}

func wantImports(t *testing.T, s *app.Site) {
	if latest, err := s.Store.Import(t.Context(), "gone"); err != nil || latest.Job != 0 {
		t.Errorf("the deleted user's import is %+v: %v", latest, err)
	}
}
