package cassandra

import (
	"context"

	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
)

var (
	markerColumns = []string{"login", "timeline", "last_read", "version", "updated_at"}
	markersTable  = table.New(table.Metadata{Name: "markers", Columns: markerColumns, PartKey: markerColumns[:1], SortKey: markerColumns[1:2]})

	insertMarker  = cql(markersTable.InsertBuilder().TimestampNamed("at").ToCql())
	selectMarkers = cql(markersTable.Select(markerColumns...))
)

// PutMarker implements store.Markers.
func (s *Store) PutMarker(ctx context.Context, marker blog.Marker) error {
	return s.write(ctx, insertMarker.withRow(marker, qb.M{"at": marker.UpdatedAt.UnixMicro()}))
}

// Markers implements store.Markers.
func (s *Store) Markers(ctx context.Context, login blog.Login) ([]blog.Marker, error) {
	return list[blog.Marker](ctx, s, selectMarkers.with(qb.M{"login": login}))
}
