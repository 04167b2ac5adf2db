package e2e_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/testenv"
)

// Neither would hear of the other's changes, and each would go on showing deleted posts.
func TestASecondServerOnAFolderIsRefused(t *testing.T) {
	data, redis := t.TempDir(), testenv.StartRedis(t)
	wantRefused := func(flags ...string) {
		t.Helper()
		second := testenv.Command(t, append([]string{"serve", "--listen", testenv.FreeAddress(t), "--data", data}, flags...)...)
		var output bytes.Buffer
		second.Stderr = &output
		testenv.Check(t, second.Start())
		// One that is not refused would serve for ever.
		defer time.AfterFunc(20*time.Second, func() { _ = second.Process.Kill() }).Stop()
		_ = second.Wait()
		wantText(t, output.String(), "another server is using the folder "+data)
	}
	first := testenv.Serve(t, "--data", data)
	wantRefused()
	wantRefused("--redis", redis.URL)
	testenv.Run(t, "user", "list", "--data", data)

	// A killed server leaves nothing in the way.
	first.Kill()
	testenv.Serve(t, "--data", data, "--redis", redis.URL)
	wantRefused("--redis", redis.URL)
}
