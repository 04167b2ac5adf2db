package cassandra

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

var (
	termsTable = table.New(table.Metadata{
		Name:    "terms",
		Columns: []string{"list", "word", "login", "name"},
		PartKey: []string{"list"},
		SortKey: []string{"word", "login"},
	})
	userTermsTable = table.New(table.Metadata{
		Name:    "terms_by_user",
		Columns: []string{"login", "kind", "word"},
		PartKey: []string{"login"},
		SortKey: []string{"kind", "word"},
	})

	insertTerm  = cql(termsTable.InsertBuilder().TimestampNamed("at").ToCql())
	deleteTerm  = cql(termsTable.DeleteBuilder().TimestampNamed("at").ToCql())
	selectTerms = cql("SELECT word, login, name FROM terms WHERE list IN ? AND word >= ? AND word < ? PER PARTITION LIMIT ?", []string{"lists", "start", "end", "limit"})

	insertUserTerm  = cql(userTermsTable.InsertBuilder().TimestampNamed("at").ToCql())
	deleteUserTerm  = cql(userTermsTable.DeleteBuilder().TimestampNamed("at").ToCql())
	selectUserTerms = cql(userTermsTable.SelectBuilder("login", "kind", "word").Limit(blog.PageSize).ToCql())
)

// writeTerm sends statements in order.
func (s *Store) writeTerm(ctx context.Context, term blog.Term, at int64, statements ...statement) error {
	values := qb.M{"list": shardOf(string(term.Kind), term.Word, string(term.Login)), "at": at}
	for _, st := range statements {
		if err := s.write(ctx, st.withRow(term, values)); err != nil {
			return err
		}
	}
	return nil
}

// SetTerms implements store.Terms.
func (s *Store) SetTerms(ctx context.Context, login blog.Login, terms []blog.Term) error {
	at := time.Now().UnixMicro()
	for _, term := range terms {
		inserts := []statement{insertUserTerm, insertTerm}
		if term.Kind == blog.LoginTerm {
			inserts = inserts[1:]
		}
		if err := s.writeTerm(ctx, term, at, inserts...); err != nil {
			return err
		}
	}
	return s.removeTerms(ctx, login, at, terms)
}

// removeTerms leaves the term of the login, and those that are kept.
func (s *Store) removeTerms(ctx context.Context, login blog.Login, at int64, kept []blog.Term) error {
	stored, err := list[blog.Term](ctx, s, selectUserTerms.with(qb.M{"login": login}))
	if err != nil {
		return err
	}
	for _, old := range stored {
		if slices.ContainsFunc(kept, func(term blog.Term) bool { return term.Kind == old.Kind && term.Word == old.Word }) {
			continue
		}
		if err := s.writeTerm(ctx, old, at, deleteTerm, deleteUserTerm); err != nil {
			return err
		}
	}
	return nil
}

// Terms implements store.Terms.
func (s *Store) Terms(ctx context.Context, kind blog.TermKind, start string, first int) ([]blog.Term, error) {
	terms, err := list[blog.Term](ctx, s, selectTerms.with(qb.M{"lists": shardsOf(string(kind), start), "start": start, "end": store.PastAll(start), "limit": first}))
	for i := range terms {
		terms[i].Kind = kind
	}
	slices.SortFunc(terms, func(a, b blog.Term) int { return cmp.Or(cmp.Compare(a.Word, b.Word), cmp.Compare(a.Login, b.Login)) })
	return terms, err
}

func (s *Store) eraseTerms(ctx context.Context, login blog.Login) error {
	if err := s.writeTerm(ctx, blog.LoginTermOf(login, ""), purgedForGood, deleteTerm); err != nil {
		return err
	}
	return s.removeTerms(ctx, login, purgedForGood, nil)
}
