package cassandra

import (
	"context"

	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
)

var (
	evidenceTexts = []string{"display_name", "body", "alts"}
	evidenceTable = table.New(table.Metadata{
		Name:    "evidence",
		Columns: []string{"report", "position", "data"},
		PartKey: []string{"report"},
		SortKey: []string{"position"},
	})

	insertEvidence        = cql(qb.Insert(evidenceTable.Name()).Columns("report").Columns(evidenceTexts...).TimestampNamed("at").ToCql())
	insertEvidencePicture = cql(evidenceTable.InsertBuilder().TimestampNamed("at").ToCql())
	selectEvidence        = cql(qb.Select(evidenceTable.Name()).Distinct(evidenceTexts...).Where(qb.Eq("report")).ToCql())
	selectEvidencePicture = cql(evidenceTable.Get("data"))
	deleteEvidence        = cql(qb.Delete(evidenceTable.Name()).TimestampNamed("at").Where(qb.Eq("report")).ToCql())
)

type evidenceRow struct {
	DisplayName string
	Text        string `db:"body"`
	Alts        []string
}

// AddEvidence implements store.Reports.
func (s *Store) AddEvidence(ctx context.Context, report blog.ID, evidence blog.Evidence, pictures [][]byte) error {
	id, at := timeUUID(report), report.Time().UnixMicro()
	writes := []bound{insertEvidence.withRow(evidenceRow(evidence), qb.M{"report": id, "at": at})}
	for position, data := range pictures {
		writes = append(writes, insertEvidencePicture.with(qb.M{"report": id, "position": position, "data": data, "at": at}))
	}
	return s.writeTogether(ctx, writes...)
}

// Evidence implements store.Reports.
func (s *Store) Evidence(ctx context.Context, report blog.ID) (blog.Evidence, bool, error) {
	row, found, err := get[evidenceRow](ctx, s, selectEvidence.with(qb.M{"report": timeUUID(report)}))
	return blog.Evidence(row), found, err
}

// EvidencePicture implements store.Reports.
func (s *Store) EvidencePicture(ctx context.Context, report blog.ID, position int) ([]byte, error) {
	row, _, err := get[struct{ Data []byte }](ctx, s, selectEvidencePicture.with(qb.M{"report": timeUUID(report), "position": position}))
	return row.Data, err
}
