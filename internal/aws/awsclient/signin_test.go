package awsclient_test

import (
	"crypto/rand"
	"crypto/sha1"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/aws/awsclient"
)

// isolate gives the SDK an empty home, and a local server that rejects every call.
func isolate(t *testing.T, code string) (home string) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { refuse(w, http.StatusForbidden, code, "") }))
	t.Cleanup(server.Close)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	home = t.TempDir()
	for name, value := range map[string]string{
		"HOME": home, "USERPROFILE": home, "AWS_EC2_METADATA_DISABLED": "true", "AWS_ENDPOINT_URL": server.URL,
		"AWS_CONFIG_FILE": filepath.Join(home, "config"), "AWS_SHARED_CREDENTIALS_FILE": filepath.Join(home, "credentials"),
	} {
		t.Setenv(name, value)
	}
	return home
}

func TestSignInFaults(t *testing.T) {
	secret := rand.Text()
	const start, role = "https://example.com/start", "arn:aws:iam::111122223333:role/audit"
	static := "[default]\naws_access_key_id = id\naws_secret_access_key = " + secret + "\n"
	sso := "sso_account_id = 111122223333\nsso_role_name = Audit\n"
	portal := "sso_start_url = " + start + "\nsso_region = us-east-1\n"
	for name, c := range map[string]struct{ config, code, profile, role, want string }{
		"none":            {want: "no AWS credentials were found"},
		"unknown profile": {profile: "prod", want: `profile "prod" does not exist`},
		"expired SSO":     {config: "[profile prod]\n" + sso + portal, profile: "prod", want: "aws sso login --profile prod"},
		"SSO never entered": {config: "[profile prod]\nsso_session = s\n" + sso + "[sso-session s]\n" + portal,
			profile: "prod", want: "aws sso login --profile prod"},
		"expired token":   {config: static, code: "ExpiredToken", want: "have expired"},
		"wrong key":       {config: static, code: "InvalidClientTokenId", want: "does not accept the credentials"},
		"denied role":     {config: static, code: "AccessDenied", role: role, want: "may not assume " + role},
		"garbled process": {config: "[default]\ncredential_process = echo " + secret + "\n", want: "credential_process failed"},
	} {
		t.Run(name, func(t *testing.T) {
			home := isolate(t, c.code)
			token := filepath.Join(home, ".aws", "sso", "cache", fmt.Sprintf("%x.json", sha1.Sum([]byte(start))))
			if err := os.MkdirAll(filepath.Dir(token), 0o700); err != nil {
				t.Fatal(err)
			}
			for path, text := range map[string]string{
				filepath.Join(home, "config"): c.config,
				token:                         fmt.Sprintf(`{"accessToken": %q, "expiresAt": "2020-01-01T00:00:00Z"}`, secret),
			} {
				if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			_, fault := awsclient.Connect(t.Context(), awsclient.Options{Profile: c.profile, RoleARN: c.role})
			if fault == nil || !strings.Contains(fault.Error(), c.want) || strings.Contains(fault.Error(), secret) {
				t.Errorf("got %v, want %q", fault, c.want)
			}
		})
	}
}
