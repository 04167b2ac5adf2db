package e2e_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
)

// walkThrough returns the first block of curl commands under a heading of the README.
func walkThrough(t *testing.T, heading string) string {
	_, section, _ := strings.Cut(string(testenv.ReadFile(t, testenv.Path("README.md"))), heading)
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(section, -1) {
		if strings.Contains(block[1], "curl") {
			return block[1]
		}
	}
	t.Fatalf("the README has no walk-through under %q", heading)
	return ""
}

func TestReadmeWalkThroughs(t *testing.T) {
	testenv.Tool(t, "curl")
	for _, walk := range []struct {
		heading, auth, photo string
		width, height        int
	}{
		{"## The API in four routes", "password", "orient-6.jpg", 1800, 1200},
		{"### Behind your own sign-in", "gateway", "gps-nikon-422.jpg", 640, 480},
	} {
		t.Run(walk.auth, func(t *testing.T) {
			photo := testenv.ReadFile(t, testenv.SampleImage(t, walk.photo))
			testenv.EachStoreFlags(t, func(t *testing.T, flags []string) {
				server := testenv.Serve(t, append(flags, "--auth", walk.auth)...)
				shell := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", strings.ReplaceAll(walkThrough(t, walk.heading), "127.0.0.1:8080", server.Address))
				shell.Dir = t.TempDir()
				testenv.Check(t, os.WriteFile(filepath.Join(shell.Dir, "photo.jpg"), photo, 0o600))
				output, err := shell.CombinedOutput()
				if err != nil || strings.Contains(string(output), `"status":`) {
					t.Fatalf("%v\n%.2000s", err, output)
				}

				// Each ends with the feed and then the users.
				lines := strings.Split(strings.TrimSpace(string(output)), "\n")
				var feed, users []testenv.Post
				testenv.Check(t, json.Unmarshal([]byte(lines[len(lines)-2]), &feed))
				testenv.Check(t, json.Unmarshal([]byte(lines[len(lines)-1]), &users))
				if len(users) != 2 || len(feed) != 1 || feed[0].Login != "ada" {
					t.Fatalf("got %d users and %d posts:\n%.2000s", len(users), len(feed), output)
				}
				if image := feed[0].Images[0]; image.Width != walk.width || image.Height != walk.height || len(server.Get(image.URL).Body) < 10_000 {
					t.Errorf("the image is %+v", image)
				}
			})
		})
	}
}
