package awsclient_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"github.com/takeover/takeover/internal/aws/awsclient"
	"github.com/takeover/takeover/internal/aws/awstest"
)

func errorOf[T any](_ T, err error) error { return err }

func TestOnlyTheServicesOwnReplyIsAnEmptyListing(t *testing.T) {
	for _, test := range []struct {
		op      awsclient.Operation
		nothing string
		call    func(context.Context, aws.Config) error
	}{
		{"sns:ListTopics", "<ListTopicsResponse><ListTopicsResult/></ListTopicsResponse>",
			func(ctx context.Context, c aws.Config) error {
				return errorOf(sns.NewFromConfig(c).ListTopics(ctx, nil))
			}},
		{"s3:ListBuckets", `<?xml version="1.0" encoding="UTF-8"?>` + "\n<ListAllMyBucketsResult/>",
			func(ctx context.Context, c aws.Config) error {
				return errorOf(s3.NewFromConfig(c).ListBuckets(ctx, nil))
			}},
		{"s3:GetBucketPolicy", `{"Statement": []}`, func(ctx context.Context, c aws.Config) error {
			return errorOf(s3.NewFromConfig(c).GetBucketPolicy(ctx, &s3.GetBucketPolicyInput{Bucket: new("logs")}))
		}},
		{"cloudfront:ListDistributions", "<DistributionList/>", func(ctx context.Context, c aws.Config) error {
			return errorOf(cloudfront.NewFromConfig(c).ListDistributions(ctx, nil))
		}},
		{"sqs:ListQueues", "{}",
			func(ctx context.Context, c aws.Config) error {
				return errorOf(sqs.NewFromConfig(c).ListQueues(ctx, nil))
			}},
		{"eks:ListClusters", `{"clusters": []}`,
			func(ctx context.Context, c aws.Config) error {
				return errorOf(eks.NewFromConfig(c).ListClusters(ctx, nil))
			}},
		{"cloudwatch:DescribeAlarms", "\xa0", func(ctx context.Context, c aws.Config) error {
			return errorOf(cloudwatch.NewFromConfig(c).DescribeAlarms(ctx, nil))
		}},
	} {
		answer := func(body string) error {
			session := awstest.Session(t, []awsclient.Operation{test.op}, func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Smithy-Protocol", r.Header.Get("Smithy-Protocol"))
				fmt.Fprint(w, body)
			})
			return test.call(t.Context(), session.Config("us-east-1"))
		}
		if err := answer(test.nothing); err != nil {
			t.Errorf("%s: %v", test.op, err)
		}
		for _, body := range []string{
			"", " \r\n", "OK", "<!DOCTYPE html><html><body>Sign in</body></html>", "<h1>Blocked</h1>",
			`<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"/>`, "<Error><Code>Blocked</Code></Error>",
		} {
			if err := answer(body); err == nil || !awsclient.Explain(err).Garbled {
				t.Errorf("%s took %q: %v", test.op, body, err)
			}
		}
	}
}

func TestAnObjectMayBeEmpty(t *testing.T) {
	session := awstest.Session(t, []awsclient.Operation{"s3:GetObject", "s3:HeadBucket"}, func(http.ResponseWriter, *http.Request) {})
	client := s3.NewFromConfig(session.Config(""))
	for _, err := range []error{
		errorOf(client.HeadBucket(t.Context(), &s3.HeadBucketInput{Bucket: new("logs")})),
		errorOf(client.GetObject(t.Context(), &s3.GetObjectInput{Bucket: new("logs"), Key: new("empty")})),
	} {
		if err != nil {
			t.Error(err)
		}
	}
}

// listPages follows a listing in which next gives the token that follows each, and counts its pages.
func listPages(t *testing.T, next map[string]string) func() (int, error) {
	session := awstest.Session(t, []awsclient.Operation{"sns:ListTopics"}, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<ListTopicsResponse><ListTopicsResult><NextToken>%s</NextToken></ListTopicsResult></ListTopicsResponse>",
			next[r.FormValue("NextToken")])
	})
	return func() (n int, err error) {
		pages := sns.NewListTopicsPaginator(sns.NewFromConfig(session.Config("")), nil)
		for ; pages.HasMorePages() && n < 100; n++ {
			if _, err := pages.NextPage(t.Context()); err != nil {
				return n, err
			}
		}
		return n, nil
	}
}

func TestARepeatedPageTokenEndsAListing(t *testing.T) {
	for _, next := range []map[string]string{{"": "a", "a": "a"}, {"": "a", "a": "b", "b": "c", "c": "a"}} {
		n, err := listPages(t, next)()
		if err == nil || n != len(next) {
			t.Fatalf("%v: %d pages, and %v", next, n, err)
		}
		if fault := awsclient.Explain(err); !fault.Garbled || !strings.Contains(fault.Reason.String(), "repeats a page token") {
			t.Errorf("%v: %+v", next, fault)
		}
	}
}

func TestEqualListingsSideBySideAreNoCycle(t *testing.T) {
	list := listPages(t, map[string]string{"": "a", "a": "b"})
	var listings sync.WaitGroup
	for range 8 {
		listings.Go(func() {
			if n, err := list(); n != 3 || err != nil {
				t.Errorf("%d pages, and %v", n, err)
			}
		})
	}
	listings.Wait()
}

func TestOnlyTheServiceMaySayWithAnEmptyBodyThatASettingIsNotSet(t *testing.T) {
	for _, requestID := range []string{"", "4442587FB7D0A2F9"} {
		session := awstest.Session(t, []awsclient.Operation{"s3:GetBucketLogging"}, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-Amz-Request-Id", requestID)
		})
		_, err := s3.NewFromConfig(session.Config("")).GetBucketLogging(t.Context(), &s3.GetBucketLoggingInput{Bucket: new("logs")})
		if (err == nil) != (requestID != "") {
			t.Errorf("request ID %q: %v", requestID, err)
		}
	}
}
