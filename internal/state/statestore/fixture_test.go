package statestore

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/takeover/takeover/internal/aws/awstest"
	"github.com/takeover/takeover/internal/code/tfconfig"
)

func state(lineage string, serial int) string {
	return fmt.Sprintf(`{"version": 4, "terraform_version": "1.9.0", "serial": %d, "lineage": %q, "resources": [
		{"mode": "managed", "type": "aws_vpc", "name": "a", "instances": [{"attributes": {"id": "vpc-1"}}]},
		{"mode": "data", "type": "aws_region", "name": "a", "instances": [{"attributes": {}}]}]}`, serial, lineage)
}

func s3Root(path, key string, change ...func(*tfconfig.S3)) *tfconfig.Root {
	settings := &tfconfig.S3{Bucket: "states", Key: key, Region: "us-east-1", WorkspacePrefix: "env:"}
	for _, apply := range change {
		apply(settings)
	}
	return &tfconfig.Root{Path: path, Backend: tfconfig.Backend{Type: "s3", Targets: []tfconfig.Target{{S3: settings}}}}
}

func localRoot(path string) *tfconfig.Root {
	local := &tfconfig.Local{Path: path + "/terraform.tfstate", WorkspaceDir: path + "/terraform.tfstate.d"}
	return &tfconfig.Root{Path: path, Backend: tfconfig.Backend{Type: "local", Targets: []tfconfig.Target{{Local: local}}}}
}

func repository(t *testing.T, files map[string]string, roots ...*tfconfig.Root) *tfconfig.Repository {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return &tfconfig.Repository{Dir: dir, Roots: roots}
}

// fakeS3 serves the one bucket "states", two keys a page.
type fakeS3 struct {
	region  string
	objects map[string]string
	// denied holds calls such as "GetObject KEY" and "ListObjectsV2 PREFIX", with the denial's message.
	denied map[string]string
	mutex  sync.Mutex
	// downloads counts the requests for whole objects.
	downloads map[string]int
}

func (f *fakeS3) options(t *testing.T, roots ...*tfconfig.Root) Options {
	f.downloads = map[string]int{}
	return Options{Repository: repository(t, nil, roots...), Session: awstest.Session(t, Operations, f.serve)}
}

func (f *fakeS3) serve(w http.ResponseWriter, r *http.Request) {
	fail := func(status int, code, message string) {
		w.WriteHeader(status)
		if r.Method != http.MethodHead {
			fmt.Fprintf(w, "<Error><Code>%s</Code><Message>%s</Message></Error>", code, message)
		}
	}
	if !strings.HasPrefix(r.URL.Host, "states.") {
		fail(http.StatusNotFound, "NoSuchBucket", "")
		return
	}
	region, query, key := cmp.Or(f.region, "us-east-1"), r.URL.Query(), strings.TrimPrefix(r.URL.Path, "/")
	w.Header().Set("X-Amz-Bucket-Region", region)
	content, exists := f.objects[key]
	message, denied := f.denied[awstest.Operation(r)+" "+key+query.Get("prefix")]
	switch {
	case awstest.Region(r) != region:
		fail(http.StatusMovedPermanently, "PermanentRedirect", "")
	case denied:
		fail(http.StatusForbidden, "AccessDenied", message)
	case r.Method == http.MethodHead:
	case key == "":
		keys := slices.DeleteFunc(slices.Sorted(maps.Keys(f.objects)), func(k string) bool {
			return !strings.HasPrefix(k, query.Get("prefix")) || k <= query.Get("continuation-token")
		})
		fmt.Fprint(w, "<ListBucketResult>")
		if len(keys) > 2 {
			keys = keys[:2]
			fmt.Fprintf(w, "<IsTruncated>true</IsTruncated><NextContinuationToken>%s</NextContinuationToken>", keys[1])
		}
		for _, k := range keys {
			fmt.Fprintf(w, "<Contents><Key>%s</Key><Size>%d</Size></Contents>", k, len(f.objects[k]))
		}
		fmt.Fprint(w, "</ListBucketResult>")
	case !exists:
		fail(http.StatusNotFound, "NoSuchKey", "")
	default:
		if r.Header.Get("Range") == "" {
			f.mutex.Lock()
			f.downloads[key]++
			f.mutex.Unlock()
		}
		w.Header().Set("Last-Modified", "Mon, 02 Jan 2006 15:04:05 GMT")
		w.Header().Set("X-Amz-Server-Side-Encryption", "AES256")
		fmt.Fprint(w, content)
	}
}

// expect compares a line for each state and then one for each gap. Only gaps may make a result incomplete.
func expect(t *testing.T, found Found, want ...string) {
	t.Helper()
	var got []string
	for _, s := range found.States {
		line := strings.TrimSpace(fmt.Sprintln(s.Row.Location, s.Row.Status, s.Row.Root, s.Row.Workspace))
		if s.Row.Orphan {
			line += " orphan"
		}
		got = append(got, line)
	}
	for _, gap := range found.Gaps {
		got = append(got, "gap "+gap.Scope+": "+gap.Reason)
		if _, isState := found.Details[gap.Scope]; isState != (gap.State == gap.Scope) || gap.Fix == "" {
			t.Errorf("gap is not filled in: %+v", gap)
		}
	}
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if found.Incomplete != (len(found.Gaps) > 0) {
		t.Errorf("Incomplete is %t", found.Incomplete)
	}
}
