package federation_test

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/testenv"
)

type object = testenv.Object

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

// scene is a site with the member ada, and a peer with bob.
type scene struct {
	*apptest.Node
	ada *testenv.Client
	bob *testenv.Person
}

func newScene(t *testing.T, options app.Options) scene {
	t.Parallel()
	node := apptest.Federated(t, options)
	return scene{node, node.Member("ada"), testenv.StartPeer(t, 2).Person("bob")}
}

// reading is a scene in which ada follows bob.
func reading(t *testing.T, options app.Options) scene {
	s := newScene(t, options)
	s.Follow(s.ada, s.bob)
	return s
}

// followed is a scene in which bob follows ada.
func followed(t *testing.T, options app.Options) scene {
	s := newScene(t, options)
	s.FollowedBy(s.bob, "ada")
	return s
}

func (s scene) settle() { apptest.Settle(s.Node) }

func (s scene) feed() string { return s.ada.Get("/feed?images=links&limit=50").Captions() }

// create has bob send a note, with some of its properties replaced.
func (s scene) create(content string, with object) object {
	note := s.bob.Note(content)
	maps.Copy(note, with)
	s.Take(s.bob, s.bob.Activity("Create", note))
	return note
}

func verbs(activities []object) string {
	var names []string
	for _, activity := range activities {
		names = append(names, activity.Text("type"))
	}
	return strings.Join(names, " ")
}

func last(activities []object) object { return activities[len(activities)-1] }

func comments(reader *testenv.Client, post testenv.Post) (texts []string) {
	var all []struct{ Login, Text string }
	reader.Get(post.Path() + "/comments").Want(200).Decode(&all)
	for _, comment := range all {
		texts = append(texts, comment.Login+": "+comment.Text)
	}
	return texts
}

func notices(reader *testenv.Client) string {
	var all []struct{ Type string }
	reader.Get("/notifications").Want(200).Decode(&all)
	var types []string
	for _, notice := range slices.Backward(all) {
		types = append(types, notice.Type)
	}
	return strings.Join(types, " ")
}
