package cli

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/aws/awstest"
	"github.com/takeover/takeover/pkg/result"
)

// The password was the same in v1 and v2, changed in v3, and is still that today. v0 is denied.
func TestStateVersionsAndAcceptedSecrets(t *testing.T) {
	old, current := rand.Text(), rand.Text()
	handler := func(w http.ResponseWriter, r *http.Request) {
		switch version := r.URL.Query().Get("versionId"); awstest.Operation(r) {
		case "ListObjectsV2":
			fmt.Fprint(w, "<ListBucketResult><Contents><Key>k</Key></Contents></ListBucketResult>")
		case "ListObjectVersions":
			fmt.Fprint(w, "<ListVersionsResult><Version><Key>k</Key><VersionId>v4</VersionId><IsLatest>true</IsLatest></Version>")
			for _, id := range []string{"v3", "v2", "v1", "v0"} {
				fmt.Fprintf(w, "<Version><Key>k</Key><VersionId>%s</VersionId></Version>", id)
			}
			fmt.Fprint(w, "<Version><Key>k.tflock</Key><VersionId>lock</VersionId></Version></ListVersionsResult>")
		case "GetObject":
			password, readable := map[string]string{"v1": old, "v2": old, "v3": current, "": current}[version]
			if !readable {
				w.WriteHeader(http.StatusForbidden)
				return
			}
			fmt.Fprintf(w, `{"version": 4, "serial": 1, "lineage": "l", "resources": [{"mode": "managed", "type": "aws_db_instance", "name": "main",
				"instances": [{"attributes": {"password": %q, "engine_version": %q}}]}]}`, password, version)
		default:
			fmt.Fprint(w, "<Response><ListUsersResult/></Response>")
		}
	}
	dir, out := t.TempDir(), filepath.Join(t.TempDir(), "out.json")
	write := func(name, text string) {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	run := func(wantCode int, want ...string) {
		t.Helper()
		code, stderr := runStubbed(t.Context(), handler, "secrets", dir, "--state-versions", "--fail-on=medium", "--format=json", "--output", out)
		text, _ := os.ReadFile(out)
		var doc result.Document
		if err := json.Unmarshal(text, &doc); err != nil || code != wantCode {
			t.Fatalf("exit %d, %v: %s", code, err, stderr)
		}
		var got []string
		for _, s := range doc.Secrets {
			got = append(got, fmt.Sprint(s.State, " ", s.Version, " ", s.Replaced, " ", s.Accepted))
		}
		if slices.Sort(got); !slices.Equal(got, want) || !strings.Contains(string(text), "allow s3:GetObjectVersion") || strings.Contains(string(text), old) {
			t.Errorf("got %q and gaps %+v, want %q", got, doc.Gaps, want)
		}
	}
	write("main.tf", "terraform {\n  backend \"s3\" {\n    bucket = \"bucket\"\n    key = \"k\"\n    region = \"us-east-1\"\n  }\n}\n")
	run(exitReached, "s3://bucket/k  false ", "s3://bucket/k v1 true ")

	record := "accept \"secret\" \"aws_db_instance.main\" {\n  in = \"s3://bucket/k\"\n  %s\n}\n"
	today := fmt.Sprintf(record, `reason = "known"`)
	write(".takeover/config.hcl", today)
	run(exitReached, "s3://bucket/k  false known", "s3://bucket/k v1 true ")
	write(".takeover/config.hcl", today+fmt.Sprintf(record, "version = \"v1\"\n  reason = \"rotated\""))
	run(exitGaps, "s3://bucket/k  false known", "s3://bucket/k v1 true rotated")
}
