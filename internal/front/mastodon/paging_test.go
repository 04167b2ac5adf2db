package mastodon_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

func number(digits string) *big.Int {
	parsed, _ := new(big.Int).SetString(digits, 10)
	return parsed
}

func idOf(status thing) string { return status.ID }

// expected is the page that Mastodon's rules pick from all of a timeline, by arithmetic on its ids.
func expected(all []thing, query url.Values) []thing {
	page := slices.DeleteFunc(slices.Clone(all), func(status thing) bool {
		return slices.ContainsFunc([]string{"max_id", "since_id", "min_id"}, func(name string) bool {
			return query.Has(name) && number(status.ID).Cmp(number(query.Get(name))) != map[bool]int{true: -1, false: 1}[name == "max_id"]
		})
	})
	limit, _ := strconv.Atoi(query.Get("limit"))
	if query.Has("min_id") {
		return page[max(len(page)-limit, 0):]
	}
	return page[:min(len(page), limit)]
}

func TestEveryTimelinePagesAsArithmeticOnItsIdsWould(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, database store.Store) {
		s := apptest.Serve(t, apptest.Alone(database), app.Options{CacheBytes: apptest.CacheBytes})
		ada := phoneOf(t, s.Member("ada"), s.RegisterApp("Test app"))
		s.Member("bob")
		ada.own.Subscribe("bob")
		// Post i has the tag of each of 2, 3 and 5 that divides it. Three share each moment, and the first are from before 1970.
		for i := range 36 {
			words := []string{strconv.Itoa(i)}
			for divisor, tag := range map[int]string{2: "#two", 3: "#three", 5: "#five"} {
				if i%divisor == 0 {
					words = append(words, tag)
				}
			}
			at := time.Date(1960+5*(i/3), 1, 1, 0, 0, 0, 0, time.UTC)
			post, files := testenv.StoredPost([]blog.Login{"ada", "bob"}[i%2], blog.PostIDAt(at, [8]byte{byte(i)}), strings.Join(words, " "), []byte("bytes"))
			testenv.Check(t, s.Posts.Insert(t.Context(), post, files))
		}
		home := list(ada.Get(v1 + "/timelines/home?limit=100"))
		wantEqual(t, "the newest and the oldest", firstWord(home[0])+" "+firstWord(home[35]), "35 0")
		date := time.Date(2012, 1, 1, 0, 0, 0, 0, time.UTC).UnixMilli() << 16
		wantEqual(t, "since a date", joined(list(ada.Get(fmt.Sprint(v1, "/timelines/home?since_id=", date))), firstWord), "35 34 33")

		for path, has := range map[string]func(i int) bool{
			"/timelines/home?":                               func(int) bool { return true },
			"/timelines/public?local=true&":                  func(int) bool { return true },
			"/accounts/" + ada.id + "/statuses?tagged=Five&": func(i int) bool { return i%10 == 0 },
			"/timelines/tag/three?any[]=five&none[]=two&":    func(i int) bool { return (i%3 == 0 || i%5 == 0) && i%2 != 0 },
			"/timelines/tag/two?all[]=three&":                func(i int) bool { return i%6 == 0 },
		} {
			all := slices.DeleteFunc(slices.Clone(home), func(status thing) bool {
				i, _ := strconv.Atoi(firstWord(status))
				return !has(i)
			})
			checkBounds(ada, v1+path, home, all)
			checkLinks(ada, v1+path, all)
		}
	})
}

// checkBounds takes its bounds from all the site's ids, the numbers beside them, and numbers that are nothing like one.
func checkBounds(p *phone, path string, site, all []thing) {
	random := rand.New(rand.NewPCG(1, 2))
	strange := []string{"0", "1", strings.Repeat("9", len(site[0].ID)), strings.Repeat("7", 200), "1" + strings.Repeat("0", len(site[0].ID)-1)}
	for range 30 {
		query := url.Values{"limit": {strconv.Itoa(1 + random.IntN(4))}}
		for _, name := range []string{"max_id", "since_id", "min_id"} {
			if draw := random.IntN(10); draw == 0 {
				query.Set(name, strange[random.IntN(len(strange))])
			} else if draw < 5 {
				bound := number(site[random.IntN(len(site))].ID)
				query.Set(name, bound.Add(bound, big.NewInt(random.Int64N(3)-1)).String())
			}
		}
		wantEqual(p.t, path+query.Encode(), joined(list(p.Get(path+query.Encode())), firstWord), joined(expected(all, query), firstWord))
	}
}

// checkLinks follows the Link header to the oldest post, and back.
func checkLinks(p *phone, path string, all []thing) {
	var down, up []thing
	var back string
	for answer := p.Get(path + "limit=3"); answer.Link("next") != ""; answer = p.At("").Get(answer.Link("next")) {
		up, back = list(answer), answer.Link("prev")
		down = append(down, up...)
	}
	for back != "" {
		answer := p.At("").Get(back)
		up, back = append(list(answer), up...), answer.Link("prev")
	}
	wantEqual(p.t, path+" going down", joined(down, idOf), joined(all, idOf))
	wantEqual(p.t, path+" going up", joined(up, idOf), joined(all, idOf))
}

func TestALimitIsClampedAndNeverRefused(t *testing.T) {
	s := newSite(t, app.Options{})
	ada := s.phone("ada")
	for range 41 {
		post, files := testenv.StoredPost("ada", blog.NewPostID(time.Now()), "", []byte("bytes"))
		testenv.Check(t, s.Posts.Insert(t.Context(), post, files))
	}
	for limit, want := range map[string]int{"": 20, "0": 20, "-1": 20, "many": 20, "+7": 7, "100": 40, strings.Repeat("9", 30): 40} {
		wantEqual(t, "limit="+limit, len(list(ada.Get(v1+"/timelines/home?max_id=&limit="+limit))), want)
	}
}
