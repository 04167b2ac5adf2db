package e2e_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
	"github.com/img2web/img2web/internal/transfer/importer/jobs"
)

func tgzOf(t *testing.T, count int, picture func(n int) []byte) []byte {
	var packed bytes.Buffer
	add, end := packTgz(&packed)
	for n := range count {
		testenv.Check(t, add(fmt.Sprint(n, ".png"), picture(n)))
	}
	testenv.Check(t, end())
	return packed.Bytes()
}

func importWhen(t *testing.T, caller *testenv.Client, reached func(jobs.Status) bool) (status jobs.Status) {
	testenv.Eventually(t, "the import", func() bool {
		status = jobs.Status{}
		testenv.Check(t, json.Unmarshal(caller.Get("/import").Want(200).Body, &status))
		return reached(status)
	})
	return status
}

func hasEnded(status jobs.Status) bool { return status.State != jobs.Running }

func TestAnImportCutShortByARestartCanBeSentAgain(t *testing.T) {
	t.Parallel()
	const count = 300
	data := t.TempDir()
	server := testenv.Serve(t, "--data", data, "--rate-limit", "off", "--import-limit", "2MiB")
	ada, archive := server.SignUp("ada"), tgzOf(t, count, testenv.Picture)
	for name, stop := range map[string]func(){"a crash": server.Kill, "a shutdown": func() { testenv.Check(t, server.Stop()) }} {
		ada.Send("POST", "/import", "application/gzip", archive).Want(202)
		stop()
		server.Start()
		if status := importWhen(t, ada, hasEnded); status.State != jobs.Failed || !strings.Contains(status.Error, "send the archive again") {
			t.Errorf("after %s: %+v", name, status)
		}
	}
	ada.Send("POST", "/import", "application/gzip", archive).Want(202)
	if status := importWhen(t, ada, hasEnded); status.State != jobs.Done || status.Posted+status.Skipped != count {
		t.Errorf("got %+v", status)
	}
	if usage := string(ada.Get("/users/ada/usage").Body); !strings.Contains(usage, fmt.Sprintf(`"posts":%d,`, count)) {
		t.Errorf("got %s", usage)
	}
	if left, err := filepath.Glob(filepath.Join(data, "img2web-*")); len(left) > 0 || err != nil {
		t.Errorf("%v are left: %v", left, err)
	}
}

func TestAnArchiveLargerThanAnyPostPassesThroughNginx(t *testing.T) {
	t.Parallel()
	site := testenv.Deploy(t, testenv.CassandraFlags(testenv.Keyspace(t))...)
	ada := site.SignUp("ada")
	contents := [][]byte{testenv.Picture(1), make([]byte, 100<<20)}
	ada.Send("POST", "/import", "application/gzip", tgzOf(t, 2, func(n int) []byte { return contents[n] })).Want(202)
	for _, instance := range site.Instances {
		if status := importWhen(t, ada.At(instance.URL), hasEnded); status.State != jobs.Done || status.Posted != 1 {
			t.Errorf("got %+v", status)
		}
	}
}
