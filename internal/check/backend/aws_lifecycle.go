package backend

import (
	"cmp"
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
)

func (c bucketClient) lifecycle(ctx context.Context) Setting[[]Expiry] {
	out, err := c.GetBucketLifecycleConfiguration(ctx, &s3.GetBucketLifecycleConfigurationInput{Bucket: c.name})
	if err != nil {
		return unset[[]Expiry](err, "NoSuchLifecycleConfiguration")
	}
	var expiries []Expiry
	for _, rule := range out.Rules {
		if e := expiryOf(rule); rule.Status == types.ExpirationStatusEnabled && (e.current() || e.HistoryDays > 0) {
			expiries = append(expiries, e)
		}
	}
	return Setting[[]Expiry]{Value: expiries}
}

func expiryOf(rule types.LifecycleRule) Expiry {
	filter := cmp.Or(rule.Filter, &types.LifecycleRuleFilter{})
	and := cmp.Or(filter.And, &types.LifecycleRuleAndOperator{})
	current := cmp.Or(rule.Expiration, &types.LifecycleExpiration{})
	history := cmp.Or(rule.NoncurrentVersionExpiration, &types.NoncurrentVersionExpiration{})
	return Expiry{
		ID:     aws.ToString(rule.ID),
		Prefix: aws.ToString(cmp.Or(and.Prefix, filter.Prefix, rule.Prefix)), //nolint:staticcheck // Old rules still have their prefix there.
		Tagged: filter.Tag != nil || len(and.Tags) > 0,
		Over:   aws.ToInt64(cmp.Or(and.ObjectSizeGreaterThan, filter.ObjectSizeGreaterThan)),
		Under:  aws.ToInt64(cmp.Or(and.ObjectSizeLessThan, filter.ObjectSizeLessThan)),
		Days:   int(aws.ToInt32(current.Days)), Date: aws.ToTime(current.Date).UTC(),
		HistoryDays: int(aws.ToInt32(history.NoncurrentDays)), Kept: int(aws.ToInt32(history.NewerNoncurrentVersions)),
	}
}
