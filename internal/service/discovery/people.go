package discovery

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/visibility"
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
func (s *Service) People(ctx context.Context, viewer blog.User, q string, limit int) ([]blog.User, error) {
	filter := s.config.Visibility.For(ctx, viewer)
	return s.find(ctx, q, "", limit, func(user blog.User) (bool, error) {
		shown, err := filter.SeesUser(user)
		return shown && user.IsActive(), err
	})
}

// Members is People for a moderator, who also finds the suspended, and can go on after one who was found.
func (s *Service) Members(ctx context.Context, viewer blog.User, q string, after blog.Login, limit int) ([]blog.User, error) {
	if err := viewer.CheckModerator(); err != nil {
		return nil, err
	}
	users, err := s.find(ctx, q, after, limit, func(user blog.User) (bool, error) { return user.Exists(), nil })
	for i, user := range users {
		users[i] = visibility.Profile(viewer, user)
	}
	return users, err
}

func (s *Service) find(ctx context.Context, q string, after blog.Login, limit int, shows func(blog.User) (bool, error)) (people []blog.User, _ error) {
	// Most searches are answered by the first few terms.
	for _, first := range []int{2 * limit, mostTerms} {
		logins, isWhole, err := s.matching(ctx, q, first)
		if err != nil {
			return nil, err
		}
		at := slices.Index(logins, after)
		if at < 0 && after != "" && !isWhole {
			continue
		}
		if people, err = s.shown(ctx, logins[at+1:], limit, shows); err != nil {
			return nil, err
		}
		if isWhole || len(people) == limit {
			break
		}
	}
	return people, nil
}

// shown returns the first of some accounts that a viewer is shown.
func (s *Service) shown(ctx context.Context, logins []blog.Login, limit int, shows func(blog.User) (bool, error)) (people []blog.User, _ error) {
	for logins := range slices.Chunk(logins[:min(len(logins), limit+mostHidden)], limit) {
		users, err := s.config.Accounts.FindAll(ctx, logins)
		if err != nil {
			return nil, err
		}
		for _, user := range users {
			isShown, err := shows(user)
			if err != nil {
				return nil, err
			}
			if isShown {
				people = append(people, user.WithoutSecrets())
			}
			if len(people) == limit {
				return people, nil
			}
		}
	}
	return people, nil
}

// matching returns those whom q describes, in the order of the terms of its longest word, and
// whether there are no others. Asking for more of those terms only adds to the end of the list.
func (s *Service) matching(ctx context.Context, q string, first int) (logins []blog.Login, isWhole bool, _ error) {
	words, err := blog.QueryWords(q, blog.SearchKey)
	if err != nil {
		return nil, false, err
	}
	if len(words) == 0 {
		return nil, true, nil
	}
	words[0] = cmp.Or(strings.TrimPrefix(words[0], "@"), words[0])
	longest := slices.MaxFunc(words, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	found := map[blog.Login]bool{}
	for _, kind := range []blog.TermKind{blog.LoginTerm, blog.NameTerm} {
		terms, err := s.config.Store.Terms(ctx, kind, longest, first)
		if err != nil {
			return nil, false, err
		}
		hasMore := len(terms) >= first && first < mostTerms
		if hasMore {
			terms = terms[:first]
		}
		for _, term := range terms {
			if !found[term.Login] && beginAll(words, append(blog.WordsOf(term.Name), blog.SearchKey(string(term.Login)))) {
				logins, found[term.Login] = append(logins, term.Login), true
			}
		}
		if hasMore {
			return logins, false, nil
		}
	}
	return logins, true, nil
}

// beginAll reports whether each of starts begins one of the words.
func beginAll(starts, words []string) bool {
	return !slices.ContainsFunc(starts, func(start string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, start) })
	})
}
