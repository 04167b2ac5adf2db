package upload

import (
	"fmt"
	"strings"
	"testing"
)

func TestAListOfFollowsIsReadAsPeopleSaveIt(t *testing.T) {
	for _, text := range []string{
		"Account address,Show boosts,Notify on new posts,Languages\nada@a.example,true,false,\"en, de\"\nbob@b.example,true,false,\n",
		"Follows of me@c.example\r\n\r\nAccount address;Show boosts\r\n\" @Ada@A.example \";true\r\n;\r\nbob@b.example;false\r\nADA@a.example\r\n",
		"1\tada@a.example\r2\t'bob@b.example",
	} {
		if people, err := ParseFollows(text); fmt.Sprint(people, err) != "[ada@a.example bob@b.example] <nil>" {
			t.Errorf("%q: got %q, %v", text, people, err)
		}
	}
	if _, err := ParseFollows("ada@a.example\n@bob\n"); !strings.Contains(fmt.Sprint(err), "line 2") {
		t.Errorf("a line that has no server: %v", err)
	}
}

func FuzzAListOfFollowsHasOnlyAddresses(f *testing.F) {
	f.Add("Account address,Show boosts\n@ada@a.example,true\n")
	f.Fuzz(func(t *testing.T, text string) {
		people, _ := ParseFollows(text)
		for _, login := range people {
			if len(strings.Fields(string(login))) != 1 || !login.IsRemote() {
				t.Errorf("it lists %q", login)
			}
		}
	})
}
