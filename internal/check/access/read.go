// Package access reads who can sign in to the account, and with what.
package access

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"github.com/takeover/takeover/internal/aws/awsclient"
	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/aws/iamkey"
	"github.com/takeover/takeover/internal/parallel"
	"github.com/takeover/takeover/internal/text/phrase"
	"github.com/takeover/takeover/pkg/result"
)

// Operations are the calls that Read makes.
var Operations = []awsclient.Operation{"iam:ListUsers", "iam:ListAccessKeys", "iam:GetAccessKeyLastUsed"}

// Keys is the access keys of an account's IAM users. The zero Keys means that IAM was not read.
type Keys = iamkey.Listing

// IAM's rate limit is low and shared by the whole account.
const usersAtOnce = 4

// Read lists each IAM user's access keys. What fails is a gap, and the rest is kept.
func Read(ctx context.Context, session *awsclient.Session) Keys {
	client := iam.NewFromConfig(session.Config(""))
	keys := Keys{Account: session.Account, Complete: true}
	names, err := listUsers(ctx, client)
	if err != nil {
		keys.Complete = false
		keys.Gaps = append(keys.Gaps, awsclient.Explain(err).Gap(phrase.New("access-keys", "IAM access keys")))
	}
	unlisted, undated := failures{}, failures{}
	for _, u := range parallel.Map(names, usersAtOnce, func(name string) user { return readUser(ctx, client, name) }) {
		keys.Keys = append(keys.Keys, u.keys...)
		unlisted.add(phrase.Verbatim(u.name), u.listErr)
		undated.add(phrase.Verbatim(u.name), u.lastUseErr)
	}
	keys.Complete = keys.Complete && len(unlisted) == 0
	keys.Gaps = slices.Concat(keys.Gaps, unlisted.gaps(keysOf), undated.gaps(lastUseOf))
	for i := range keys.Gaps {
		keys.Gaps[i].Account = session.Account
	}
	return keys
}

func listUsers(ctx context.Context, client *iam.Client) (names []string, err error) {
	pages := iam.NewListUsersPaginator(client, &iam.ListUsersInput{MaxItems: aws.Int32(1000)})
	for err == nil && pages.HasMorePages() {
		var page *iam.ListUsersOutput
		page, err = pages.NextPage(ctx)
		if err == nil {
			for _, u := range page.Users {
				names = append(names, aws.ToString(u.UserName))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

type user struct {
	name                string
	keys                []iamkey.Key
	listErr, lastUseErr error
}

func readUser(ctx context.Context, client *iam.Client, name string) user {
	u := user{name: name}
	pages := iam.NewListAccessKeysPaginator(client, &iam.ListAccessKeysInput{UserName: &name})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			// NoSuchEntity is a failure too: a user renamed since the listing keeps its keys.
			u.listErr = err
			break
		}
		for _, listed := range page.AccessKeyMetadata {
			key := iamkey.Key{
				ID: aws.ToString(listed.AccessKeyId), User: name,
				Active: listed.Status == types.StatusTypeActive, Created: aws.ToTime(listed.CreateDate).UTC(),
			}
			use, err := client.GetAccessKeyLastUsed(ctx, &iam.GetAccessKeyLastUsedInput{AccessKeyId: listed.AccessKeyId})
			if err != nil {
				key.LastUseUnknown, u.lastUseErr = true, err
			} else if use.AccessKeyLastUsed != nil {
				key.LastUsed = aws.ToTime(use.AccessKeyLastUsed.LastUsedDate).UTC()
			}
			u.keys = append(u.keys, key)
		}
	}
	slices.SortFunc(u.keys, func(a, b iamkey.Key) int { return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.ID, b.ID)) })
	return u
}

// failures holds users by cause, so that one missing permission is one gap and not one a user.
type failures map[cloud.Fault][]phrase.Phrase

func (f failures) add(name phrase.Phrase, err error) {
	if err != nil {
		fault := *awsclient.Explain(err)
		f[fault] = append(f[fault], name)
	}
}

func (f failures) gaps(scope func(names phrase.Phrase) phrase.Phrase) []result.Gap {
	const named = 3
	var gaps []result.Gap
	for _, fault := range slices.SortedFunc(maps.Keys(f), func(a, b cloud.Fault) int { return phrase.Compare(f[a][0], f[b][0]) }) {
		gaps = append(gaps, fault.Gap(scope(phrase.List(f[fault], named))))
	}
	return gaps
}

func keysOf(names phrase.Phrase) phrase.Phrase {
	return phrase.New("keys-of", "access keys of %s", names)
}

func lastUseOf(names phrase.Phrase) phrase.Phrase {
	return phrase.New("key-use", "last use of the access keys of %s", names)
}

func documentOf(names phrase.Phrase) phrase.Phrase {
	return phrase.New("policy-document", "the document of %s", names)
}

func consoleOf(names phrase.Phrase) phrase.Phrase {
	return phrase.New("console-sign-in", "console sign-in of %s", names)
}
