// Package awstest stubs AWS at HTTP, so that tests run the real SDK with no network.
package awstest

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/smithy-go/middleware"

	"github.com/takeover/takeover/internal/aws/awsclient"
)

// Account is the account of every stubbed session.
const Account = "111122223333"

// Transport serves requests in process. It answers GetCallerIdentity itself.
type Transport struct {
	Handler http.Handler
	// Partition defaults to aws.
	Partition string
}

// RoundTrip implements http.RoundTripper.
func (t Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	if request.Body == nil {
		request.Body = http.NoBody
	}
	if Operation(request) == "GetCallerIdentity" {
		partition := t.Partition
		if partition == "" {
			partition = "aws"
		}
		_, _ = recorder.WriteString(strings.NewReplacer("ACCOUNT", Account, "PARTITION", partition).Replace(callerIdentity))
	} else {
		t.Handler.ServeHTTP(recorder, request)
	}
	return recorder.Result(), request.Context().Err()
}

const callerIdentity = `<GetCallerIdentityResponse><GetCallerIdentityResult><Account>ACCOUNT</Account>` +
	`<Arn>arn:PARTITION:iam::ACCOUNT:user/auditor</Arn></GetCallerIdentityResult></GetCallerIdentityResponse>`

// Operation returns the SDK's name for the call that a stubbed request makes, such as GetObject.
func Operation(request *http.Request) string { return middleware.GetOperationName(request.Context()) }

// Region returns the region that a stubbed request is sent to.
func Region(request *http.Request) string { return awsmiddleware.GetRegion(request.Context()) }

// Session returns a session that may make the allowed calls, which the handler answers.
func Session(tb testing.TB, allowed []awsclient.Operation, handler http.HandlerFunc) *awsclient.Session {
	tb.Helper()
	session, fault := awsclient.Connect(tb.Context(), awsclient.Options{Allowed: allowed, Transport: Transport{Handler: handler}})
	if fault != nil {
		tb.Fatal(fault)
	}
	return session
}
