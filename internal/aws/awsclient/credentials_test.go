package awsclient_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/takeover/takeover/internal/aws/awsclient"
	"github.com/takeover/takeover/internal/aws/awstest"
	"github.com/takeover/takeover/internal/text/shell"
)

func TestASessionKnowsHowACommandSignsInAsIt(t *testing.T) {
	const hub, state = "arn:aws:iam::111122223333:role/hub", "arn:aws:iam::444455556666:role/state"
	options := awsclient.Options{Profile: "prod", RoleARN: hub, Transport: awstest.Transport{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, `<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>a</AccessKeyId><SecretAccessKey>b</SecretAccessKey>`+
				`<SessionToken>c</SessionToken><Expiration>2099-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>`)
		}),
	}}
	run, fault := awsclient.Connect(t.Context(), options)
	if fault != nil {
		t.Fatal(fault)
	}
	for backend, want := range map[awsclient.Identity]shell.Credentials{
		{}:                                {Profile: "prod", Roles: []shell.Role{{ARN: hub}}},
		{Profile: "states"}:               {Profile: "states"},
		{RoleARN: state, ExternalID: "x"}: {Profile: "prod", Roles: []shell.Role{{ARN: hub}, {ARN: state, NeedsExternalID: true}}},
	} {
		session, fault := awsclient.Derive(t.Context(), run, options, backend)
		if fault != nil {
			t.Fatal(fault)
		}
		if diff := cmp.Diff(want, session.Credentials); diff != "" {
			t.Errorf("%+v: %s", backend, diff)
		}
	}
}

func TestTheEnvironmentsProfileCountsUnlessKeysOutrankIt(t *testing.T) {
	for _, name := range []string{"AWS_ACCESS_KEY_ID", "AWS_ACCESS_KEY", "AWS_WEB_IDENTITY_TOKEN_FILE"} {
		t.Setenv(name, "")
	}
	t.Setenv("AWS_PROFILE", "prod")
	if got := (awsclient.Options{}).ProfileInUse(); got != "prod" {
		t.Errorf("got %q", got)
	}
	t.Setenv("AWS_ACCESS_KEY_ID", "a")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "b")
	if got := (awsclient.Options{}).ProfileInUse(); got != "" {
		t.Errorf("with keys, got %q", got)
	}
}
