package e2e_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
)

// largeClip returns the path of a 1080p clip of about so many megabytes, which a site can copy.
func largeClip(t testing.TB, megabytes int) string {
	short, whole := filepath.Join(t.TempDir(), "short.mp4"), filepath.Join(t.TempDir(), "whole.mp4")
	testenv.FFmpeg(t, "-f lavfi -i testsrc2=s=1920x1080:r=5:d=1,noise=alls=12:allf=t -f lavfi -i sine=d=1 -qp 14 "+testenv.H264+" "+short)
	testenv.FFmpeg(t, fmt.Sprintf("-stream_loop %d -i %s -c copy %s", megabytes*1e6/len(testenv.ReadFile(t, short)), short, whole))
	return whole
}

func postFile(t testing.TB, author *testenv.Client, path string) (post testenv.Post) {
	file, err := os.Open(path)
	testenv.Check(t, err)
	answer, err := author.Open("POST", "/post", "video/mp4", file)
	testenv.Check(t, err)
	defer answer.Body.Close()
	testenv.Check(t, json.NewDecoder(answer.Body).Decode(&post))
	if answer.StatusCode != http.StatusOK {
		t.Fatalf("posting %s: %s", path, answer.Status)
	}
	return post
}

func TestALargeClipIsPostedAndServedInLittleMemory(t *testing.T) {
	skipUnlessLong(t)
	film := largeClip(t, 500)
	for name, flags := range map[string][]string{"embedded": {"--data", t.TempDir()}, "Cassandra": testenv.CassandraFlags(testenv.Keyspace(t))} {
		site := testenv.Serve(t, flags...)
		address := postFile(t, site.SignUp("ada"), film).Images[0].Video.URL
		answer, err := site.Open("GET", address, "", nil)
		testenv.Check(t, err)
		served, err := io.Copy(io.Discard, answer.Body)
		testenv.Check(t, errors.Join(err, answer.Body.Close()))
		site.With("Range", "bytes=400000000-400000009").Get(address).Want(http.StatusPartialContent)
		_, peak := site.RSS()
		t.Logf("%s: %d MB were served, and the server's peak was %d MB", name, served/1e6, peak/1e6)
		if served < 495e6 || peak > 200e6 {
			t.Errorf("%s: want 500 MB served within 200 MB", name)
		}
	}
}

func TestTranscodingSurvivesAKill(t *testing.T) {
	// This ffmpeg is the real one, but holds its first transcoding back.
	folder, programs := t.TempDir(), testenv.Clips(t).Programs
	mark := filepath.Join(folder, "began")
	script := fmt.Sprintf("#!/bin/sh\ncase \"$*\" in *libx264*) mkdir %s && exec sleep 600;; esac\nexec %s \"$@\"\n", mark, programs.FFmpeg)
	testenv.Check(t, os.WriteFile(filepath.Join(folder, "ffmpeg"), []byte(script), 0o700))
	testenv.Check(t, os.Symlink(programs.FFprobe, filepath.Join(folder, "ffprobe")))
	site := testenv.NewServer(t, "--data", t.TempDir(), "--ffmpeg", filepath.Join(folder, "ffmpeg"))
	site.Env = []string{"TMPDIR=" + t.TempDir()}
	site.Start()
	ada := site.SignUp("ada")
	var upload struct{ ID, State string }
	ada.Send("POST", "/uploads", "video/webm", testenv.Clip(t, "webm", testenv.VP8)).Want(http.StatusCreated).Decode(&upload)
	testenv.Eventually(t, "the transcoding to begin", func() bool {
		_, err := os.Stat(mark)
		return err == nil
	})
	if detail := ada.Do("POST", "/post", "upload", upload.ID).WantProblem(http.StatusBadRequest, "invalid_parameter"); !strings.Contains(detail, "still being converted") {
		t.Errorf("posting it too soon: %s", detail)
	}
	site.Kill()
	site.Start()
	testenv.Eventually(t, "the clip", func() bool {
		ada.Get("/uploads/" + upload.ID).Decode(&upload)
		return upload.State == "ready"
	})
	site.Get(ada.Do("POST", "/post", "upload", upload.ID).Post().Images[0].Video.URL).Want(http.StatusOK)
}
