package media

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// recorder takes the place of the network, and keeps the last request.
type recorder struct{ *http.Request }

func (r *recorder) Do(request *http.Request) (*http.Response, error) {
	r.Request = request
	if _, err := io.Copy(io.Discard, request.Body); err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Body: http.NoBody}, nil
}

func tempFile(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// isolateAWS leaves the SDK a profile file, and a token service on loopback. It can reach no metadata address.
func isolateAWS(t *testing.T) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	tokens := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key := "ROLE" + r.FormValue("RoleSessionName") + r.FormValue("ExternalId") + r.FormValue("WebIdentityToken") + r.FormValue("DurationSeconds")
		fmt.Fprintf(w, `<%[1]sResponse><%[1]sResult><Credentials><AccessKeyId>%s</AccessKeyId><SecretAccessKey>x</SecretAccessKey>
			<SessionToken>x</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></%[1]sResult></%[1]sResponse>`, r.FormValue("Action"), key)
	}))
	t.Cleanup(tokens.Close)
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_ENDPOINT_URL_STS", tokens.URL)
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", tempFile(t, ""))
	t.Setenv("AWS_CONFIG_FILE", tempFile(t, `
[default]
region = us-east-1
aws_access_key_id = DEFAULT
aws_secret_access_key = x
[profile helper]
region = eu-north-1
credential_process = echo '{"Version": 1, "AccessKeyId": "HELPER", "SecretAccessKey": "x"}'
request_checksum_calculation = when_supported
[profile own]
aws_access_key_id = OWN
aws_secret_access_key = x
services = own
[services own]
s3 =
  endpoint_url = https://own.test
[profile government]
region = us-gov-west-1
use_fips_endpoint = true
`))
}

// Posts record these URLs, so each must lead to the same object for good.
func TestAnS3URLSaysWhereAndAsWhom(t *testing.T) {
	isolateAWS(t)
	const role = "pics?role=arn:aws:iam::1:role/r&role_session_name=S&role_duration=1h"
	for typed, wants := range map[string][]string{
		"pics":             {"https://pics.s3.us-east-1.amazonaws.com/key ", "Credential=DEFAULT/", "Content-Md5:[jXd/OF09/siBXSD3SWAm3A==]"},
		"pics/a b/../%09c": {".com/a%20b/..__0x2f____0x9__c/key "},
		"pics?region=eu-west-1&use_path_style=true&disable_https=true": {"http://s3.eu-west-1.amazonaws.com/pics/key "},
		"pics?accelerate=true":                                      {"https://pics.s3-accelerate.amazonaws.com/key "},
		"pics?fips=true&dualstack=true":                             {"https://pics.s3-fips.dualstack.us-east-1.amazonaws.com/key "},
		"pics?endpoint=http://s3.test/base":                         {"http://pics.s3.test/base/key "},
		"pics?endpoint=http://s3.test/base&hostname_immutable=true": {"http://s3.test/base/pics/key "},
		"pics?endpoint=http://s3.test&s3ForcePathStyle=true&dualstack=true&awssdk=v2&rate_limiter_capacity=5": {"http://s3.test/pics/key "},
		"pics?ssetype=AWS:KMS&kmskeyid=k1":                      {"Server-Side-Encryption:[aws:kms]", "Kms-Key-Id:[k1]"},
		"pics?profile=helper":                                   {"Credential=HELPER/", "/eu-north-1/s3/", "x-amz-checksum-crc32"},
		"pics?profile=own":                                      {"https://pics.own.test/key ", "/us-east-1/s3/"},
		"pics?profile=government&anonymous=true":                {"https://pics.s3-fips.us-gov-west-1.amazonaws.com/key "},
		"my.pics?region=cn-north-1":                             {"https://s3.cn-north-1.amazonaws.com.cn/my.pics/key "},
		"pics--use1-az4--x-s3":                                  {"https://pics--use1-az4--x-s3.s3express-use1-az4.us-east-1.amazonaws.com/key ", "/s3express/"},
		"pics?anonymous=true":                                   {"signed: false"},
		role + "&role_external_id=X":                            {"Credential=ROLESX3600/"},
		role + "&web_identity_token_file=" + tempFile(t, "WEB"): {"Credential=ROLESWEB3600/"},
	} {
		bucket, err := OpenBucket(t.Context(), "s3://"+typed)
		if err != nil {
			t.Fatalf("%s: %v", typed, err)
		}
		location, _ := ParseLocation("s3://" + typed)
		sent := &recorder{}
		bucket.driver, err = openS3(t.Context(), location.bucket, newParameters(location.query), func(o *s3.Options) { o.HTTPClient = sent })
		if err != nil {
			t.Fatalf("%s: %v", typed, err)
		}
		if err := bucket.Write(t.Context(), "key", "text/plain", strings.NewReader("data")); err != nil {
			t.Fatalf("%s: %v", typed, err)
		}
		sent.URL.RawQuery = ""
		request := fmt.Sprintln(sent.URL, sent.Header, "signed:", sent.Header.Get("Authorization") != "")
		for _, want := range wants {
			if !strings.Contains(request, want) {
				t.Errorf("%s sent %s\nwant %s", typed, request, want)
			}
		}
	}
}

func TestAMistakenParameterIsNamed(t *testing.T) {
	isolateAWS(t)
	t.Setenv("STORAGE_EMULATOR_HOST", "127.0.0.1:1")
	for typed, want := range map[string]string{
		"s3://pics?regoin=eu-west-1":          `no parameter "regoin"`,
		"s3://pics?use_path_style=yes":        `use_path_style cannot be "yes"`,
		"s3://pics?ssetype=rot13":             "ssetype must be one of",
		"s3://pics?role_duration=1h":          "role must name the role",
		"s3://pics?role=arn:x&anonymous=true": "exclude each other",
		"gs://pics?region=eu":                 `no parameter "region"`,
	} {
		if _, err := OpenBucket(t.Context(), typed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", typed, err, want)
		}
	}
}

func TestMissingCredentialsAreNotAMissingObject(t *testing.T) {
	isolateAWS(t)
	bucket, err := OpenBucket(t.Context(), "s3://pics?endpoint=http://127.0.0.1:1&use_path_style=true&role=arn:aws:iam::1:role/r&web_identity_token_file="+t.TempDir()+"/absent")
	if err == nil {
		err = bucket.remove(t.Context(), "key")
	}
	if err == nil || !strings.Contains(err.Error(), "/absent") || isMissing(err) {
		t.Errorf("got %v, want a failure that names the file", err)
	}
}

func TestAGoogleURLSaysWhereAndAsWhom(t *testing.T) {
	google := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if r.URL.Path == "/token" {
			fmt.Fprint(w, `{"access_token": "ada", "token_type": "Bearer"}`)
		} else {
			fmt.Fprintf(w, "%s%s as [%s]", r.Host, r.URL.EscapedPath(), r.Header.Get("Authorization"))
		}
	}))
	defer google.Close()
	// Google's client starts from the default transport, so this leads it to loopback whatever host it names.
	usual := http.DefaultTransport
	defer func() { http.DefaultTransport = usual }()
	toLoopback := func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, google.Listener.Addr().String())
	}
	http.DefaultTransport = &http.Transport{DialContext: toLoopback, DialTLSContext: toLoopback}
	t.Setenv("STORAGE_EMULATOR_HOST", "")
	t.Setenv("GCE_METADATA_HOST", google.Listener.Addr().String())
	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", tempFile(t, `{"type": "authorized_user", "refresh_token": "x", "token_uri": "`+google.URL+`/token"}`))
	for typed, want := range map[string]string{
		"pics/a%0Ab": "https://storage.googleapis.com/storage/v1/b/pics/o/a__0xa__b%2Fkey as [Bearer ada]",
		"pics?grpc=true&access_id=ada&private_key_path=x": "https://storage.googleapis.com/storage/v1/b/pics/o/key as [Bearer ada]",
		"pics?access_id=-": "https://storage.googleapis.com/storage/v1/b/pics/o/key as []",
		"pics?anonymous=true&universe_domain=cloud.test": "https://storage.cloud.test/storage/v1/b/pics/o/key as []",
	} {
		bucket, err := OpenBucket(t.Context(), "gs://"+typed)
		if err != nil {
			t.Fatalf("%s: %v", typed, err)
		}
		reader, _, err := bucket.Open(t.Context(), "key")
		if err != nil {
			t.Fatalf("%s: %v", typed, err)
		}
		got, _ := io.ReadAll(reader)
		if reader.Close(); "https://"+string(got) != want {
			t.Errorf("%s read %s, want %s", typed, got, want)
		}
	}
}
