//go:build e2e

package front_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/cloudtrail"
	"github.com/aws/aws-sdk-go-v2/service/cloudtrail/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/smithy-go"
	"github.com/google/go-cmp/cmp"

	"github.com/takeover/takeover/e2e/internal/front"
)

// start returns a front for a server that counts its calls, and a configuration that uses it.
func start(t *testing.T, options front.Options) (*front.Front, aws.Config, *atomic.Int64) {
	var served atomic.Int64
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"QueueUrls": ["%d"]}`, served.Add(1))
	}))
	t.Cleanup(upstream.Close)
	f := front.Start(t, upstream.URL, options)
	return f, aws.Config{Region: "eu-west-1", BaseEndpoint: &f.URL, RetryMaxAttempts: 1,
		Credentials: credentials.NewStaticCredentialsProvider("testing", "testing", "")}, &served
}

func code(_ any, err error) string {
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		return refusal.ErrorCode()
	}
	return fmt.Sprint(err)
}

func TestRefusalsAreInEachProtocol(t *testing.T) {
	for options, want := range map[*front.Options][]string{
		{Deny: "."}:   {"UnauthorizedOperation", "AccessDenied", "AccessDenied", "AccessDeniedException"},
		{Throttle: 1}: {"RequestLimitExceeded", "Throttling", "SlowDown", "ThrottlingException"},
	} {
		_, config, served := start(t, *options)
		got := []string{
			code(ec2.NewFromConfig(config).DescribeVpcs(t.Context(), nil)),
			code(iam.NewFromConfig(config).ListRoles(t.Context(), nil)),
			code(s3.NewFromConfig(config).ListBuckets(t.Context(), nil)),
			code(sqs.NewFromConfig(config).ListQueues(t.Context(), nil)),
		}
		if diff := cmp.Diff(want, got); diff != "" || served.Load() != 0 {
			t.Errorf("%+v let %d calls through; codes (-want +got):\n%s", options, served.Load(), diff)
		}
	}
}

func TestCacheReplaysWithinARegionAndLogsEveryCall(t *testing.T) {
	f, config, _ := start(t, front.Options{Cache: true})
	var got []string
	for i, region := range []string{"eu-west-1", "us-east-1", "eu-west-1"} {
		config.Region = region
		out, err := sqs.NewFromConfig(config).ListQueues(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, fmt.Sprint(f.Calls()[i], out.QueueUrls))
	}
	want := []string{"eu-west-1 sqs:ListQueues [1]", "us-east-1 sqs:ListQueues [2]", "eu-west-1 sqs:ListQueues [1]"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTrailServesTheEventsOfOneNameAndRegion(t *testing.T) {
	_, config, _ := start(t, front.Options{Trail: []front.Event{
		{User: "old", Region: "eu-west-1", Resource: "a", Time: time.Unix(1, 0)},
		{User: "new", Region: "eu-west-1", Resource: "a", Time: time.Unix(2, 0)},
		{User: "other name", Region: "eu-west-1", Resource: "b"},
		{User: "other region", Region: "us-east-1", Resource: "a"},
	}})
	out, err := cloudtrail.NewFromConfig(config).LookupEvents(t.Context(), &cloudtrail.LookupEventsInput{
		LookupAttributes: []types.LookupAttribute{{AttributeKey: types.LookupAttributeKeyResourceName, AttributeValue: new("a")}}})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, e := range out.Events {
		got = append(got, *e.Username)
	}
	if diff := cmp.Diff([]string{"new", "old"}, got); diff != "" {
		t.Error(diff)
	}
}
