package access_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/takeover/takeover/internal/aws/awstest"
	"github.com/takeover/takeover/internal/check/access"
	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/pkg/result"
)

// read lists two users, ci and ops, on two pages. The calls that start with denied fail.
func read(t *testing.T, denied string) access.Keys {
	t.Helper()
	const more = `<IsTruncated>true</IsTruncated><Marker>next</Marker>`
	key := func(id, status string) string {
		return `<AccessKeyMetadata><member><AccessKeyId>` + id + `</AccessKeyId><Status>` + status +
			`</Status><CreateDate>2020-01-02T00:00:00Z</CreateDate></member></AccessKeyMetadata>`
	}
	replies := map[string]string{
		"ListUsers":                     `<Users><member><UserName>ops</UserName></member></Users>` + more,
		"ListUsers next":                `<Users><member><UserName>ci</UserName></member></Users>`,
		"ListAccessKeys ci":             key("key-AAAA", "Active") + more,
		"ListAccessKeys ci next":        key("key-BBBB", "Inactive"),
		"ListAccessKeys ops":            key("key-CCCC", "Active"),
		"GetAccessKeyLastUsed key-AAAA": `<AccessKeyLastUsed><LastUsedDate>2021-03-04T00:00:00Z</LastUsedDate></AccessKeyLastUsed>`,
	}
	return access.Read(t.Context(), awstest.Session(t, access.Operations, func(w http.ResponseWriter, r *http.Request) {
		name := awstest.Operation(r)
		call := strings.Join(strings.Fields(name+" "+r.FormValue("UserName")+r.FormValue("AccessKeyId")+" "+r.FormValue("Marker")), " ")
		if strings.HasPrefix(call, denied) {
			http.Error(w, `<ErrorResponse><Error><Code>AccessDenied</Code></Error></ErrorResponse>`, http.StatusForbidden)
			return
		}
		fmt.Fprintf(w, "<%[1]sResponse><%[1]sResult>%[2]s</%[1]sResult></%[1]sResponse>", name, replies[call])
	}))
}

func TestCredentials(t *testing.T) {
	keys := read(t, "nothing")
	holder := &tfstate.State{Instances: []tfstate.Instance{{Type: "aws_iam_access_key", Name: "ci",
		Attributes: tfstate.ValueOf(`{"id":"key-AAAA"}`)}}}
	got := access.Credentials(keys, []tfstate.Stored{
		{Row: result.State{Location: "a", Status: result.StateUnread}},
		{Row: result.State{Location: "b", Status: result.StateStale}, State: holder},
		{Row: result.State{Location: "c", Status: result.StateRead}, State: holder},
	})
	created, used := time.Date(2020, 1, 2, 0, 0, 0, 0, time.UTC), time.Date(2021, 3, 4, 0, 0, 0, 0, time.UTC)
	want := []result.Credential{
		{User: "ci", Key: "…AAAA", Active: true, Created: created, LastUsed: used, Account: awstest.Account,
			Address: "aws_iam_access_key.ci", State: "c"},
		{User: "ci", Key: "…BBBB", Created: created, Account: awstest.Account},
		{User: "ops", Key: "…CCCC", Active: true, Created: created, Account: awstest.Account},
	}
	if diff := cmp.Diff(want, got); diff != "" || !keys.Complete || len(keys.Gaps) > 0 {
		t.Error(diff, keys)
	}
}

func TestADenialIsOneGapAndKeepsTheRest(t *testing.T) {
	for _, c := range []struct {
		denied, scope string
		keys          int
		complete      bool
	}{
		{"ListUsers", "IAM access keys", 0, false},
		{"ListUsers next", "IAM access keys", 1, false},
		{"ListAccessKeys ci next", "access keys of ci", 2, false},
		{"ListAccessKeys", "access keys of ci, ops", 0, false},
		{"GetAccessKeyLastUsed", "last use of the access keys of ci, ops", 3, true},
	} {
		keys := read(t, c.denied)
		want := []result.Gap{{Scope: c.scope, Reason: "access denied", Fix: "allow iam:" + strings.Fields(c.denied)[0],
			Account: awstest.Account}}
		if !cmp.Equal(want, keys.Gaps, cmpopts.IgnoreFields(result.Gap{}, "Identity", "Kind", "ScopeKind")) ||
			len(keys.Keys) != c.keys || keys.Complete != c.complete {
			t.Errorf("%s: %+v", c.denied, keys)
		}
		for _, key := range keys.Keys {
			if key.LastUseUnknown != (c.denied == "GetAccessKeyLastUsed") {
				t.Errorf("%s: %+v", c.denied, key)
			}
		}
	}
}
