package discovery

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/img2web/img2web/internal/blog"
)

const (
	// mostTerms is the most that a search asks for. Of a word that begins more, it is not given them all.
	mostTerms = 1000
	// mostHidden is how many accounts that its viewer is not shown a search steps over.
	mostHidden = 500
)

// Index makes the terms of an account agree with it.
func (s *Service) Index(ctx context.Context, login blog.Login) error {
	// It reads the account again afterwards, since its writes may have undone those of a later change.
	for written := []blog.Term(nil); ; {
		user, err := s.config.Store.User(ctx, login)
		if err != nil {
			return err
		}
		terms := blog.TermsOf(user)
		if slices.Equal(terms, written) {
			return nil
		}
		if err := s.config.Store.SetTerms(ctx, login, terms); err != nil {
			return err
		}
		written = terms
	}
}

// People returns those whose login, or a word of whose name, begins with each word
// of q. Logins come first. Private accounts are found, since their names are not private.
func (s *Service) People(ctx context.Context, viewer blog.User, q string, limit int) (people []blog.User, _ error) {
	filter := s.config.Visibility.For(ctx, viewer)
	// Most searches are answered by the first few terms.
	for _, first := range []int{limit, mostTerms} {
		logins, isWhole, err := s.matching(ctx, q, first)
		if err != nil {
			return nil, err
		}
		people = nil
		for logins := range slices.Chunk(logins[:min(len(logins), limit+mostHidden)], limit) {
			users, err := s.config.Accounts.FindAll(ctx, logins)
			if err != nil {
				return nil, err
			}
			for _, user := range users {
				shown, err := filter.SeesUser(user)
				if err != nil {
					return nil, err
				}
				if shown && user.IsActive() {
					people = append(people, user.WithoutSecrets())
				}
				if len(people) == limit {
					return people, nil
				}
			}
		}
		if isWhole {
			break
		}
	}
	return people, nil
}

// Members is People for an admin, who also finds the suspended. It pages through them by their logins.
func (s *Service) Members(ctx context.Context, viewer blog.User, q string, after blog.Login, limit int) (members []blog.User, _ error) {
	if err := viewer.CheckAdmin(); err != nil {
		return nil, err
	}
	logins, _, err := s.matching(ctx, q, mostTerms)
	if err != nil {
		return nil, err
	}
	slices.Sort(logins)
	for logins := range slices.Chunk(slices.DeleteFunc(logins, func(login blog.Login) bool { return login <= after }), limit) {
		users, err := s.config.Accounts.FindAll(ctx, logins)
		if err != nil {
			return nil, err
		}
		for _, user := range users {
			if user.Exists() {
				members = append(members, user.WithoutSecrets())
			}
			if len(members) == limit {
				return members, nil
			}
		}
	}
	return members, nil
}

// matching returns those whom q describes, among the terms of its longest word. It reports whether it has read all of those.
func (s *Service) matching(ctx context.Context, q string, first int) (logins []blog.Login, isWhole bool, _ error) {
	words, err := wordsOf(q, blog.SearchKey)
	if err != nil {
		return nil, false, err
	}
	if len(words) == 0 {
		return nil, true, nil
	}
	words[0] = cmp.Or(strings.TrimPrefix(words[0], "@"), words[0])
	longest := slices.MaxFunc(words, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	var byLogin, byName []blog.Login
	isWhole = true
	for _, kind := range []blog.TermKind{blog.LoginTerm, blog.NameTerm} {
		terms, err := s.config.Store.Terms(ctx, kind, longest, first)
		if err != nil {
			return nil, false, err
		}
		isWhole = isWhole && len(terms) < first
		for _, term := range terms {
			switch login := blog.SearchKey(string(term.Login)); {
			case !beginAll(words, append(blog.WordsOf(term.Name), login)):
			case strings.HasPrefix(login, words[0]):
				byLogin = append(byLogin, term.Login)
			default:
				byName = append(byName, term.Login)
			}
		}
	}
	slices.Sort(byLogin)
	slices.Sort(byName)
	return append(slices.Compact(byLogin), slices.Compact(byName)...), isWhole, nil
}

// beginAll reports whether each of starts begins one of the words.
func beginAll(starts, words []string) bool {
	return !slices.ContainsFunc(starts, func(start string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, start) })
	})
}
