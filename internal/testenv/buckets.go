package testenv

import (
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

const bucketName = "pictures"

// Bucket is an empty bucket on a server of the test's own, which keeps it over a restart.
type Bucket struct {
	*Process
	// URL names the bucket. See Under for a prefix within it.
	URL string
	// Environ is what a client needs. It keeps the cloud SDKs on loopback, and
	// away from the developer's credentials and any metadata address.
	Environ []string
}

// Under returns the URL of a prefix within the bucket.
func (b *Bucket) Under(prefix string) string {
	return strings.Replace(b.URL, "://"+bucketName, "://"+bucketName+"/"+prefix, 1)
}

// Setenv applies Environ to the test's own process, and so to the binaries that it starts.
func (b *Bucket) Setenv(t testing.TB) *Bucket {
	for _, variable := range b.Environ {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	return b
}

// StartS3 starts SeaweedFS.
func StartS3(t testing.TB) *Bucket {
	t.Helper()
	address, dir := FreeAddress(t), t.TempDir()
	host, port, _ := net.SplitHostPort(address)
	args := []string{
		Tool(t, "weed"), "server", "-dir", dir, "-ip", host, "-ip.bind", host, "-master.telemetry=false",
		"-master.peers=none", "-master.volumeSizeLimitMB=64", "-volume.max=64", "-volume.minFreeSpace=0",
		"-s3", "-s3.ip.bind", host, "-s3.port.iceberg=0",
	}
	args = append(args, weedPort(t, "s3", "port", port)...)
	for _, listener := range []string{"master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc", "s3.port.grpc"} {
		part, flag, _ := strings.Cut(listener, ".")
		args = append(args, weedPort(t, part, flag, strconv.Itoa(freePort(t)))...)
	}
	bucket := &Bucket{
		Process: NewProcess(t, address, args...),
		URL:     "s3://" + bucketName + "?endpoint=http://" + address + "&use_path_style=true",
		Environ: awsEnviron(filepath.Join(dir, "absent")),
	}
	// Signed requests are checked. Unsigned ones are let in, to create the bucket below.
	identities := filepath.Join(dir, "identities.json")
	Check(t, os.WriteFile(identities, []byte(`{"identities": [{"name": "anonymous", "actions": ["Admin"]},
		{"name": "test", "actions": ["Admin"], "credentials": [{"accessKey": "test", "secretKey": "not-a-secret"}]}]}`), 0o600))
	bucket.args = append(bucket.args, "-s3.config", identities)
	bucket.Env = append(awsEnviron(filepath.Join(dir, "absent")), "AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY=")
	bucket.Start()
	client := NewClient(t, "http://"+address+"/"+bucketName)
	Eventually(t, "SeaweedFS to take a write", func() bool {
		client.Do(http.MethodPut, "")
		return client.Send(http.MethodPut, "/ready", "text/plain", []byte("ready")).Status == http.StatusOK
	})
	// Once it has a volume, it holds further writes until it has run for 15 s.
	client.Send(http.MethodPut, "/ready", "text/plain", []byte("ready")).Want(http.StatusOK)
	client.Do(http.MethodDelete, "/ready").Want(http.StatusNoContent)
	return bucket
}

// weedPort returns the flag for a port, and removes the socket that a killed SeaweedFS leaves for it.
func weedPort(t testing.TB, part, flag, port string) []string {
	t.Cleanup(func() {
		_ = os.Remove("/tmp/seaweedfs-" + part + strings.Replace(strings.TrimPrefix(flag, "port"), ".", "-", 1) + "-" + port + ".sock")
	})
	return []string{"-" + part + "." + flag, port}
}

func awsEnviron(absentFile string) (variables []string) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			variables = append(variables, name+"=")
		}
	}
	return append(variables, "AWS_EC2_METADATA_DISABLED=true", "AWS_REGION=us-east-1",
		"AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=not-a-secret",
		"AWS_CONFIG_FILE="+absentFile, "AWS_SHARED_CREDENTIALS_FILE="+absentFile)
}

// StartGCS starts fake-gcs-server. It is a tool in go.mod. The tag leaves out gRPC code that is slow to compile.
func StartGCS(t testing.TB) *Bucket {
	t.Helper()
	Slow(t)
	address := FreeAddress(t)
	host, port, _ := net.SplitHostPort(address)
	bucket := &Bucket{
		Process: NewProcess(t, address, Build(t, "github.com/fsouza/fake-gcs-server", "disable_grpc_modules"), "-scheme", "http", "-host", host, "-port", port,
			"-public-host", address, "-external-url", "http://"+address, "-filesystem-root", t.TempDir()),
		URL:     "gs://" + bucketName,
		Environ: []string{"STORAGE_EMULATOR_HOST=" + address, "STORAGE_EMULATOR_HOST_GRPC=", "GCE_METADATA_HOST=" + address},
	}
	bucket.Env = bucket.Environ
	bucket.Start()
	NewClient(t, "http://"+address).Send(http.MethodPost, "/storage/v1/b?project=test", "application/json", []byte(`{"name": "`+bucketName+`"}`)).Want(http.StatusOK)
	return bucket
}
