package replay_test

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	iamtypes "github.com/aws/aws-sdk-go-v2/service/iam/types"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3control"
	"github.com/aws/aws-sdk-go-v2/service/servicediscovery"
	"github.com/aws/smithy-go"

	"github.com/takeover/takeover/internal/aws/replay"
)

const ok = "HTTP/1.1 200 OK\n\n"

type files map[string]string

func (f files) load(options replay.Options) (*replay.Transport, error) {
	tree := fstest.MapFS{}
	for name, text := range f {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return replay.Load(tree, options)
}

func (f files) config(t *testing.T, region string) aws.Config {
	t.Helper()
	transport, err := f.load(replay.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return configFor(transport, region)
}

func configFor(transport *replay.Transport, region string) aws.Config {
	return aws.Config{
		Region: region, HTTPClient: &http.Client{Transport: transport}, RetryMaxAttempts: 1,
		Credentials: credentials.NewStaticCredentialsProvider("example", "example", ""),
	}
}

func errorOf[T any](_ T, err error) error { return err }

func code(err error) string {
	if reply, ok := errors.AsType[smithy.APIError](err); ok {
		return reply.ErrorCode()
	}
	if err != nil {
		return err.Error()
	}
	return ""
}

func TestAnUnrecordedCallFindsNothing(t *testing.T) {
	ctx, cfg, name := t.Context(), files{}.config(t, "eu-west-1"), new("name")
	for call, c := range map[string]struct {
		err  error
		want string
	}{
		"EC2":       {err: errorOf(ec2.NewFromConfig(cfg).DescribeVpcs(ctx, nil))},
		"query":     {err: errorOf(iam.NewFromConfig(cfg).ListUsers(ctx, nil))},
		"JSON":      {err: errorOf(dynamodb.NewFromConfig(cfg).ListTables(ctx, nil))},
		"REST JSON": {err: errorOf(lambda.NewFromConfig(cfg).ListFunctions(ctx, nil))},
		"REST XML":  {err: errorOf(route53.NewFromConfig(cfg).ListHostedZones(ctx, nil))},
		"S3":        {err: errorOf(s3.NewFromConfig(cfg).ListBuckets(ctx, nil))},
		"S3 Control": {err: errorOf(s3control.NewFromConfig(cfg).ListAccessPoints(ctx,
			&s3control.ListAccessPointsInput{AccountId: name}))},
		"CBOR":            {err: errorOf(servicediscovery.NewFromConfig(cfg).ListNamespaces(ctx, nil))},
		"a bucket policy": {errorOf(s3.NewFromConfig(cfg).GetBucketPolicy(ctx, &s3.GetBucketPolicyInput{Bucket: name})), "NoSuchBucketPolicy"},
		"a password rule": {errorOf(iam.NewFromConfig(cfg).GetAccountPasswordPolicy(ctx, nil)), "NoSuchEntity"},
		"a Lambda policy": {errorOf(lambda.NewFromConfig(cfg).GetPolicy(ctx, &lambda.GetPolicyInput{FunctionName: name})),
			"ResourceNotFoundException"},
		"an account block": {errorOf(s3control.NewFromConfig(cfg).GetPublicAccessBlock(ctx,
			&s3control.GetPublicAccessBlockInput{AccountId: name})), "NoSuchPublicAccessBlockConfiguration"},
	} {
		if got := code(c.err); got != c.want {
			t.Errorf("%s: got the error %q, want %q", call, got, c.want)
		}
	}
}

func TestARegionsOwnFileComesFirst(t *testing.T) {
	recorded := files{
		"dynamodb/ListTables.http":           ok + `{"TableNames": ["anywhere"]}`,
		"dynamodb/eu-west-1/ListTables.http": "# CRLF\r\nHTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n" + `{"TableNames": ["ireland"]}`,
	}
	for region, want := range map[string]string{"eu-west-1": "ireland", "us-east-1": "anywhere"} {
		out, err := dynamodb.NewFromConfig(recorded.config(t, region)).ListTables(t.Context(), nil)
		if err != nil || !slices.Equal(out.TableNames, []string{want}) {
			t.Errorf("%s: got %v, %v, want %s", region, out, err, want)
		}
	}
}

func TestPagesAreToldApartByTheirToken(t *testing.T) {
	page := func(user, more string) string {
		return ok + "<ListUsersResponse><ListUsersResult><Users><member><UserName>" + user + "</UserName></member></Users>" +
			more + "</ListUsersResult></ListUsersResponse>"
	}
	recorded := files{
		"iam/ListUsers.http":   page("first", "<IsTruncated>true</IsTruncated><Marker>2</Marker>"),
		"iam/ListUsers.2.http": "When Marker=2\n" + page("second", "<IsTruncated>true</IsTruncated><Marker>3</Marker>"),
	}
	pages := iam.NewListUsersPaginator(iam.NewFromConfig(recorded.config(t, "us-east-1")), nil)
	var users []iamtypes.User
	for range 2 {
		out, err := pages.NextPage(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		users = append(users, out.Users...)
	}
	if len(users) != 2 || *users[0].UserName != "first" || *users[1].UserName != "second" {
		t.Errorf("got %+v", users)
	}
	if _, err := pages.NextPage(t.Context()); !strings.Contains(code(err), "no reply to iam/ListUsers has the condition Marker=3") {
		t.Errorf("a page that was not recorded gave %v", err)
	}
}

func TestConditionsReachEveryPartOfARequest(t *testing.T) {
	const denied = "HTTP/1.1 400 Bad Request\nX-Amzn-Errortype: Matched\n\n" + `{"__type": "Matched"}`
	ctx, cfg := t.Context(), files{
		"dynamodb/DescribeTable.http":        "When TableName=a\n" + denied,
		"lambda/ListAliases.http":            "When path=/2015-03-31/functions/a/aliases\n" + denied,
		"lambda/ListLayers.http":             "When Marker=a\n" + denied,
		"servicediscovery/GetNamespace.http": "When Id=a\n" + denied,
	}.config(t, "eu-west-1")
	for name, want := range map[string]string{"a": "Matched", "b": ""} {
		for i, err := range []error{
			errorOf(dynamodb.NewFromConfig(cfg).DescribeTable(ctx, &dynamodb.DescribeTableInput{TableName: &name})),
			errorOf(lambda.NewFromConfig(cfg).ListAliases(ctx, &lambda.ListAliasesInput{FunctionName: &name})),
			errorOf(servicediscovery.NewFromConfig(cfg).GetNamespace(ctx, &servicediscovery.GetNamespaceInput{Id: &name})),
		} {
			if code(err) != want {
				t.Errorf("call %d for %s: got %v, want %q", i, name, err, want)
			}
		}
	}
	if _, err := lambda.NewFromConfig(cfg).ListLayers(ctx, &lambda.ListLayersInput{Marker: new("a")}); code(err) != "Matched" {
		t.Errorf("a parameter in the URL's query: got %v", err)
	}
}

func TestObjectsAreFoundInBothAddressStyles(t *testing.T) {
	cfg := files{
		"s3/GetObject.http":  "When Bucket=states\nWhen Key=env:/a b/state\n" + ok + "content\n",
		"s3/HeadBucket.http": "HTTP/1.1 200 OK\nX-Amz-Bucket-Region: eu-north-1\n",
	}.config(t, "eu-west-1")
	for _, pathStyle := range []bool{false, true} {
		client := s3.NewFromConfig(cfg, func(o *s3.Options) { o.UsePathStyle = pathStyle })
		out, err := client.GetObject(t.Context(), &s3.GetObjectInput{Bucket: new("states"), Key: new("env:/a b/state")})
		if err != nil {
			t.Fatal(err)
		}
		if body, _ := io.ReadAll(out.Body); string(body) != "content\n" || *out.ContentLength != 8 {
			t.Errorf("got %q, of length %d", body, *out.ContentLength)
		}
		head, err := client.HeadBucket(t.Context(), &s3.HeadBucketInput{Bucket: new("states")})
		if err != nil || *head.BucketRegion != "eu-north-1" {
			t.Errorf("a reply without a body gave %v, %v", head, err)
		}
	}
}

func TestCBORIsWrittenAsJSON(t *testing.T) {
	cfg := files{"servicediscovery/ListNamespaces.http": ok +
		`{"Namespaces": [{"Name": "internal", "ServiceCount": 3, "CreateDate": {"$time": 1700000000.5}}]}`}.config(t, "eu-west-1")
	out, err := servicediscovery.NewFromConfig(cfg).ListNamespaces(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	if n := out.Namespaces[0]; *n.Name != "internal" || *n.ServiceCount != 3 || n.CreateDate.Unix() != 1700000000 {
		t.Errorf("got %+v", n)
	}
}

func TestTwoFilesThatFitEquallyAreRefused(t *testing.T) {
	cfg := files{"dynamodb/ListTables.a.http": ok + "{}", "dynamodb/ListTables.b.http": ok + "{}"}.config(t, "eu-west-1")
	if _, err := dynamodb.NewFromConfig(cfg).ListTables(t.Context(), nil); !strings.Contains(code(err),
		"ListTables.a.http and dynamodb/ListTables.b.http") {
		t.Errorf("got %v", err)
	}
}

func TestFillAndUnused(t *testing.T) {
	transport, err := files{"dynamodb/ListTables.http": ok + `{"TableNames": ["NAME"]}`, "dynamodb/ListNothing.http": ok,
		"README.md": "not a reply"}.
		load(replay.Options{Fill: func(text []byte) ([]byte, error) {
			return bytes.ReplaceAll(text, []byte("NAME"), []byte("filled")), nil
		}})
	if err != nil {
		t.Fatal(err)
	}
	out, err := dynamodb.NewFromConfig(configFor(transport, "eu-west-1")).ListTables(t.Context(), nil)
	if err != nil || out.TableNames[0] != "filled" {
		t.Errorf("got %v, %v", out, err)
	}
	if got := transport.Unused(); !slices.Equal(got, []string{"dynamodb/ListNothing.http"}) {
		t.Errorf("unused: %v", got)
	}
}

func TestABadFileIsNamed(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"ListUsers.http", ok, "its path must be"},
		{"iam/ListUsers.http", "# only a comment\n", "no status line"},
		{"iam/ListUsers.http", "\nWhen Marker\n" + ok, "line 2"},
		{"iam/ListUsers.http", "HTTP/1.1 200 OK\n<ListUsersResponse/>\n", "a blank line must come"},
	} {
		if _, err := (files{c.name: c.text}).load(replay.Options{}); err == nil || !strings.Contains(err.Error(), c.name) ||
			!strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.text, err, c.want)
		}
	}
}
