package catalog

import (
	"github.com/aws/aws-sdk-go-v2/service/s3control"
)

var s3AccountBlock = define(spec{Name: "aws_s3_account_public_access_block", Key: "{account_id,id}", Unique: true},
	walkOnce("s3control:GetPublicAccessBlock", func(s *regionScan) ([]string, error) {
		// The setting is the account's, so any region answers. The user's own is the likeliest to be allowed.
		api := s3control.NewFromConfig(s.session.Config(s.session.HomeRegion()))
		o, err := api.GetPublicAccessBlock(s, &s3control.GetPublicAccessBlockInput{AccountId: &s.session.Account})
		return field(o, unless(err, "NoSuchPublicAccessBlockConfiguration"), func() []string { return []string{s.session.Account} })
	}),
	func(account string) resource { return resource{Key: account, Name: "account"} })
