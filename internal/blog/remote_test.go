package blog

import "testing"

func TestAnAddressIsReadAsPeopleTypeIt(t *testing.T) {
	for typed, want := range map[string]Login{
		" @Bob@Example.COM ": "bob@example.com", "＠bob＠example.com.": "bob@example.com", "bob@example.com:443": "bob@example.com",
		"bob@bücher.example:8443": "bob@xn--bcher-kva.example:8443", "Bob": "bob",
		"bob@": "", "@example.com@": "", "bob@a b": "", "bob@example.com/path": "", "bob@example.com:x": "", "a@b@c": "", "bob@a..b": "",
	} {
		if got, err := ParseAnyLogin(typed); got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q and %v, want %q", typed, got, err, want)
		}
	}
}

func FuzzAnAddressIsCanonical(f *testing.F) {
	f.Add("@Bob@Bücher.example:8443")
	f.Add("0@0\xb1")
	f.Add("bob@example。")
	f.Fuzz(func(t *testing.T, typed string) {
		if login, _ := ParseAnyLogin(typed); login.IsRemote() {
			if again, err := ParseAnyLogin(string(login)); again != login {
				t.Errorf("%q gives %q, and that gives %q (%v)", typed, login, again, err)
			}
		}
	})
}
