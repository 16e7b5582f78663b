package statestore

import (
	"context"
	"errors"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/takeover/takeover/internal/aws/awsclient"
)

// Client returns an S3 client for the buckets of a region.
func Client(ctx context.Context, session *awsclient.Session, region string) *s3.Client {
	return s3.NewFromConfig(session.Config(region), func(o *s3.Options) {
		o.UsePathStyle = o.UsePathStyle || session.CustomEndpoint(ctx, s3.ServiceID)
	})
}

// locate finds the bucket's region, since the SDK follows no redirect. S3 names
// the region even when it denies the call.
func (b *bucket) locate(ctx context.Context, guess string) {
	b.found.Region, b.found.Session = guess, b.accesses[0].session
	var err error
	for _, a := range b.accesses {
		var out *s3.HeadBucketOutput
		out, err = Client(ctx, a.session, b.found.Region).HeadBucket(ctx, &s3.HeadBucketInput{Bucket: &b.name})
		if region := regionOf(out, err); region != "" && region != b.found.Region {
			b.found.Region = region
			if err != nil && len(b.accesses)+len(b.others) > 1 {
				// A redirect does not tell whether this identity is let in.
				_, err = Client(ctx, a.session, region).HeadBucket(ctx, &s3.HeadBucketInput{Bucket: &b.name})
			}
		}
		if err == nil {
			b.found.Session = a.session
			break
		}
	}
	if awsclient.Status(err) == http.StatusForbidden {
		b.tryOtherAccounts(ctx)
	}
	for i, a := range b.accesses {
		b.accesses[i].client = Client(ctx, a.session, b.found.Region)
	}
	if awsclient.Status(err) == http.StatusNotFound {
		// A reply to HEAD has no body, so its 404 could be a proxy's.
		err = b.try(nil, func(client *s3.Client) error {
			_, err := client.ListObjectsV2(ctx, &s3.ListObjectsV2Input{Bucket: &b.name, MaxKeys: aws.Int32(1)})
			return err
		})
		b.found.Missing = awsclient.HasCode(err, "NoSuchBucket")
	}
}

// tryOtherAccounts adds the first account that the bucket lets in. It costs a call for each account, not for each state.
func (b *bucket) tryOtherAccounts(ctx context.Context) {
	for _, session := range b.others {
		if _, err := Client(ctx, session, b.found.Region).HeadBucket(ctx, &s3.HeadBucketInput{Bucket: &b.name}); err == nil {
			b.found.Session, b.accesses = session, append(b.accesses, access{session: session})
			return
		}
	}
}

func regionOf(out *s3.HeadBucketOutput, err error) string {
	if err == nil {
		return aws.ToString(out.BucketRegion)
	}
	if reply, ok := errors.AsType[*smithyhttp.ResponseError](err); ok && reply.Response != nil && reply.Response.Response != nil {
		return reply.Response.Header.Get("X-Amz-Bucket-Region")
	}
	return ""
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
	l.err = b.try(nil, func(client *s3.Client) error {
		var objects []types.Object
		pages := s3.NewListObjectsV2Paginator(client, input)
		for n := 0; n < b.limits.pages && pages.HasMorePages(); n++ {
			page, err := pages.NextPage(ctx)
			if err != nil {
				return err
			}
			objects = append(objects, page.Contents...)
			l.objects, l.capped = objects, aws.ToBool(page.IsTruncated)
		}
		return nil
	})
	b.listings[prefix] = l
	return l
}
