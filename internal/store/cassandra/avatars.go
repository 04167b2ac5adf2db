package cassandra

import (
	"context"

	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
)

var (
	avatarsTable = table.New(table.Metadata{Name: "avatars", Columns: []string{"login", "data"}, PartKey: []string{"login"}})

	updateAvatar = cql(avatarsTable.UpdateBuilder("data").TimestampNamed("at").ToCql())
	selectAvatar = cql(avatarsTable.Get("data"))
)

// PutAvatar implements store.Avatars.
func (s *Store) PutAvatar(ctx context.Context, login blog.Login, data []byte) error {
	values := writtenNow()
	values["login"], values["data"] = login, data
	return s.write(ctx, updateAvatar.with(values))
}

// Avatar implements store.Avatars.
func (s *Store) Avatar(ctx context.Context, login blog.Login) ([]byte, error) {
	data, _, err := get[uncopied](ctx, s, selectAvatar.with(qb.M{"login": login}))
	return data, err
}
