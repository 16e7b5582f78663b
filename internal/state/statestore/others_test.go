package statestore

import (
	"net/http"
	"testing"

	"github.com/takeover/takeover/internal/aws/awsclient"
	"github.com/takeover/takeover/internal/aws/awstest"
	"github.com/takeover/takeover/pkg/result"
)

func TestARefusedBucketIsReadFromTheAccountThatItLetsIn(t *testing.T) {
	refused := func() *awsclient.Session {
		return awstest.Session(t, Operations, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	}
	s3 := &fakeS3{region: "us-east-1", objects: map[string]string{"app.tfstate": state("app", 1)}}
	options := s3.options(t, s3Root("app", "app.tfstate"))
	owner := options.Session
	options.Session, options.Others = refused(), []*awsclient.Session{refused(), owner}
	found := Read(t.Context(), options)
	if len(found.States) != 1 || found.States[0].Row.Status != result.StateRead || found.Incomplete ||
		found.Buckets["states"].Session != owner {
		t.Errorf("got %+v", found)
	}
}
