package statestore

import (
	"context"
	"errors"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/takeover/takeover/internal/awsclient"
)

// Client returns an S3 client for the buckets of a region.
func Client(ctx context.Context, session *awsclient.Session, region string) *s3.Client {
	return s3.NewFromConfig(session.Config(region), func(o *s3.Options) {
		o.UsePathStyle = session.CustomEndpoint(ctx, s3.ServiceID)
	})
}

// locate finds the bucket's region, since the SDK follows no redirect. S3 names
// the region even when it denies the call.
func (b *bucket) locate(ctx context.Context, guess string) {
	b.found.Region, b.found.Session = guess, b.session
	out, err := Client(ctx, b.session, guess).HeadBucket(ctx, &s3.HeadBucketInput{Bucket: &b.name})
	var region string
	if reply := (*smithyhttp.ResponseError)(nil); errors.As(err, &reply) && reply.Response != nil && reply.Response.Response != nil {
		region = reply.Response.Header.Get("X-Amz-Bucket-Region")
	} else if err == nil {
		region = aws.ToString(out.BucketRegion)
	}
	if region != "" {
		b.found.Region = region
	}
	b.client = Client(ctx, b.session, b.found.Region)
	if awsclient.Status(err) == http.StatusNotFound {
		// A reply to HEAD has no body, so its 404 could be a proxy's.
		_, err = b.client.ListObjectsV2(ctx, &s3.ListObjectsV2Input{Bucket: &b.name, MaxKeys: aws.Int32(1)})
		b.found.Missing = awsclient.HasCode(err, "NoSuchBucket")
	}
}

// listing is the objects under a prefix, as far as they could be listed.
type listing struct {
	objects []types.Object
	err     error
	capped  bool
}

func (l listing) complete() bool { return l.err == nil && !l.capped }

// list lists each prefix once, and not at all if the whole bucket is known.
func (b *bucket) list(ctx context.Context, prefix string) listing {
	if whole, ok := b.listings[""]; ok && whole.complete() {
		return whole
	}
	if known, ok := b.listings[prefix]; ok {
		return known
	}
	var l listing
	input := &s3.ListObjectsV2Input{Bucket: &b.name}
	if prefix != "" {
		input.Prefix = &prefix
	}
	pages := s3.NewListObjectsV2Paginator(b.client, input)
	for n := 0; n < b.limits.pages && pages.HasMorePages() && l.err == nil; n++ {
		var page *s3.ListObjectsV2Output
		if page, l.err = pages.NextPage(ctx); l.err == nil {
			l.objects, l.capped = append(l.objects, page.Contents...), aws.ToBool(page.IsTruncated)
		}
	}
	b.listings[prefix] = l
	return l
}
