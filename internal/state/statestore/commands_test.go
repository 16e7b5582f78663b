package statestore

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/takeover/takeover/internal/aws/awsclient"
	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/internal/text/shell"
	"github.com/takeover/takeover/pkg/result"
)

func TestACommandIsForTheStateThatWasRead(t *testing.T) {
	target := func(file string, s3 tfconfig.S3) tfconfig.Target {
		return tfconfig.Target{Settings: []shell.Word{{Text: file}}, S3: &s3}
	}
	prod, staging := target("prod.hcl", tfconfig.S3{Bucket: "b"}), target("staging.hcl", tfconfig.S3{Bucket: "b", Profile: "own"})
	root := &tfconfig.Root{Path: "app", Backend: tfconfig.Backend{Targets: []tfconfig.Target{prod, staging}}}
	for name, test := range map[string]struct {
		read []Claim
		want string
	}{
		"the only state, in another account's bucket": {[]Claim{{root, prod, "blue"}}, "bucket blue prod.hcl"},
		"a backend that signs in by itself":           {[]Claim{{root, staging, "default"}}, "run default staging.hcl"},
		"two that fit": {[]Claim{{root, prod, "default"}, {root, staging, "default"}},
			`run default "${BACKEND_CONFIG:?}"`},
	} {
		commands := Commands{
			Run:        shell.Of(result.Scope{Arguments: []result.Argument{{Flag: "--profile", Value: "run"}}}),
			Repository: &tfconfig.Repository{},
			Found: Found{
				Details: map[string]Detail{},
				Buckets: map[string]Bucket{"b": {Session: &awsclient.Session{Credentials: shell.Credentials{Profile: "bucket"}}}},
			},
		}
		for i, claim := range test.read {
			row := result.State{Location: strconv.Itoa(i), Status: result.StateRead}
			commands.Found.States = append(commands.Found.States, tfstate.Stored{Row: row})
			commands.Found.Details[row.Location] = Detail{Claims: []Claim{claim}}
		}
		terraform := commands.OnWorkspace(root, "")
		if got := fmt.Sprint(terraform.Profile, " ", terraform.Workspace, " ", terraform.Backend[0]); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}
