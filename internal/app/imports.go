package app

import (
	"cmp"

	"github.com/img2web/img2web/internal/transfer/importer"
	"github.com/img2web/img2web/internal/transfer/importer/jobs"
)

// ImportOptions are the settings of the imports that members send.
type ImportOptions struct {
	// Limit is 4 GiB unless set.
	Limit int64
	// OwnFolder is set when this is the site's only server, and names a folder
	// that no other uses. Otherwise archives wait in the system's temporary folder.
	OwnFolder string
}

// Importer returns the services that an import needs. The caller sets the rest.
func (s *Site) Importer() importer.Config {
	return importer.Config{Store: s.Store, Accounts: s.Accounts, Posts: s.Posts, Relations: s.Relations, Now: s.Options.Now}
}

func (s *Site) newImports() *jobs.Service {
	options := s.Options.Imports
	return jobs.New(jobs.Config{
		Store:    s.Store,
		Importer: s.Importer(),
		Limit:    cmp.Or(options.Limit, 4<<30),
		Folder:   options.OwnFolder,
		Alone:    options.OwnFolder != "",
		Now:      s.Options.Now,
		Log:      s.Options.Log,
	})
}
