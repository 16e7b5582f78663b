package catalog

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/takeover/takeover/internal/aws/awsclient"
	"github.com/takeover/takeover/internal/aws/cloud"
)

func str(text *string) string { return aws.ToString(text) }

func yes(flag *bool) bool { return aws.ToBool(flag) }

// limit is a page size.
func limit(n int32) *int32 { return &n }

func self[T any](v T) T { return v }

// named is a resource that is nothing but its name.
func named(name string) resource { return resource{Key: name, Name: name} }

// lastSegment is the name at the end of an ARN, URL or path.
func lastSegment(text string) string { return cloud.After(text, "/") }

// when returns the text if the condition holds.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func wrap[T, U any](values []T, f func(T) U) []U {
	out := make([]U, len(values))
	for i, v := range values {
		out[i] = f(v)
	}
	return out
}

// one makes a list of a call's one reply.
func one[T any](reply *T, err error) ([]*T, error) {
	if err != nil {
		return nil, err
	}
	return []*T{reply}, nil
}

// unless drops an error with a code that only means "there is none", as
// "not configured" does, or a parent deleted since it was listed.
func unless(err error, codes ...string) error {
	if awsclient.HasCode(err, codes...) {
		return nil
	}
	return err
}

// optional is one, for a call that fails with one of the codes when there is nothing.
func optional[T any](reply *T, err error, codes ...string) ([]*T, error) {
	replies, err := one(reply, err)
	return replies, unless(err, codes...)
}

// tagMap reads any service's tag list.
func tagMap[T any](tags []T, pair func(T) (key, value *string)) map[string]string {
	if len(tags) == 0 {
		return nil
	}
	out := make(map[string]string, len(tags))
	for _, tag := range tags {
		key, text := pair(tag)
		out[str(key)] = str(text)
	}
	return out
}

// inline declares an attribute whose elements each stand for one resource. Its key
// is prefix, spelled from the instance, then suffix, spelled from the element;
// an empty suffix takes a plain element as it is.
func inline(attribute, of string, prefix, suffix cloud.Template) cloud.Inline {
	return cloud.Inline{Attribute: attribute, Of: of, Keys: func(instance, element value) []string {
		if suffix == "" {
			return []string{prefix.Spell(instance) + element.Text()}
		}
		return []string{prefix.Spell(instance) + suffix.Spell(element)}
	}}
}

// inlineSetting declares an attribute that stands for the one resource with that key.
func inlineSetting(attribute, of string, key cloud.Template) cloud.Inline {
	return cloud.Inline{Attribute: attribute, Of: of, Keys: func(instance, _ value) []string { return []string{key.Spell(instance)} }}
}

// regardless makes an inline attribute count whatever the code says.
func regardless(i cloud.Inline) cloud.Inline {
	i.Always = true
	return i
}

func claim(listed, key, parent string) cloud.Claim {
	return cloud.Claim{Ref: cloud.Ref{Type: listed, Key: key}, Parent: parent}
}

func ref(listed string, key *string) cloud.Ref { return cloud.Ref{Type: listed, Key: str(key)} }

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// claimIf is one claim, or none for a state that lacks what identifies the resource.
func claimIf(identified bool, listed, key, parent string) []cloud.Claim {
	if !identified {
		return nil
	}
	return []cloud.Claim{claim(listed, key, parent)}
}

// shared marks an inline attribute whose apply leaves alone what the code does not list.
func shared(i cloud.Inline) cloud.Inline {
	i.Shared = true
	return i
}

// field picks the list out of an unpaged reply, which is nil if the call failed.
func field[Reply, T any](reply *Reply, err error, pick func() []T) ([]T, error) {
	if err != nil || reply == nil {
		return nil, err
	}
	return pick(), nil
}

// inBatches describes what a listing named, size at a time. The listing's own error is kept.
func inBatches[In, T any](names []In, listErr error, size int, describe func([]In) ([]T, error)) ([]T, error) {
	var all []T
	for batch := range slices.Chunk(names, size) {
		some, err := describe(batch)
		if err != nil {
			return all, err
		}
		all = append(all, some...)
	}
	return all, listErr
}

// orZero makes a part of a reply safe to read, whether or not AWS sent it.
func orZero[T any](p *T) *T {
	if p == nil {
		return new(T)
	}
	return p
}

func regionOf(text string) string {
	parsed, _ := arn.Parse(text)
	return parsed.Region
}
