package backend

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/kms"

	"github.com/takeover/takeover/internal/aws/awsclient"
	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/text/phrase"
)

func isKMS(algorithm string) bool { return strings.HasPrefix(algorithm, "aws:kms") }

// namedKey is the key that the state's backend writes with, if it names one.
func (s State) namedKey() string {
	for _, claim := range s.Claims {
		if onAWS(claim) && isTrue(claim.Target.S3.Encrypt) && claim.Target.S3.KMSKeyID != "" {
			return claim.Target.S3.KMSKeyID
		}
	}
	return ""
}

// keys describes each key that a bucket or its states name.
func (r reader) keys(ctx context.Context, b Bucket, states []State) map[string]Setting[Key] {
	names := []string{b.DefaultKey}
	for _, state := range states {
		names = append(names, state.namedKey(), state.Head.Value.Key)
	}
	slices.Sort(names)
	keys := map[string]Setting[Key]{}
	for _, name := range slices.Compact(names) {
		// AWS's own key cannot be disabled, and describing its alias would create it.
		if name != "" && !strings.Contains(name, "alias/aws/") {
			keys[name] = r.key(ctx, b, name)
		}
	}
	return keys
}

func (r reader) key(ctx context.Context, b Bucket, name string) Setting[Key] {
	key := Key{ARN: name, Region: b.Region}
	if parsed, err := arn.Parse(name); err == nil && cloud.IsRegion(parsed.Region) {
		key.Region = parsed.Region
	}
	out, err := kms.NewFromConfig(r.session.Config(key.Region)).DescribeKey(ctx, &kms.DescribeKeyInput{KeyId: &name})
	switch notFound := awsclient.HasCode(err, "NotFoundException"); {
	case notFound && !arn.IsARN(name) && b.Account == "":
		return Setting[Key]{Fault: &cloud.Fault{Reason: phrase.New("backend.key-elsewhere", "the key may be in another account"),
			Fix: "run with the backend's own credentials, by --profile or --role-arn"}}
	case notFound:
		key.Status = keyGone
	case err != nil || out.KeyMetadata == nil:
		return unset[Key](err)
	default:
		key.ARN, key.Status = aws.ToString(out.KeyMetadata.Arn), string(out.KeyMetadata.KeyState)
		key.Deletion = aws.ToTime(out.KeyMetadata.DeletionDate).UTC()
	}
	return Setting[Key]{Value: key}
}
