package backend

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

var (
	// limiting are the condition keys that S3 accepts as making a grant not public, at a fixed value.
	limiting = []string{
		"aws:principalaccount", "aws:principalarn", "aws:principalorgid", "aws:sourceaccount", "aws:sourcearn",
		"aws:sourceowner", "aws:sourcevpc", "aws:sourcevpce", "s3:dataaccesspointaccount",
	}
	// incidental are keys that any caller can satisfy.
	incidental = []string{"aws:referer", "aws:securetransport", "aws:useragent", "s3:prefix", "s3:x-amz-acl", "s3:x-amz-server-side-encryption"}
	matching   = []string{"arnequals", "arnlike", "stringequals", "stringequalsignorecase", "stringlike"}
)

// policyIsPublic decides the plain cases of S3's meaning of "public". The rest,
// such as address ranges, it leaves uncertain.
func policyIsPublic(document string) (public, certain bool) {
	statements := gjson.Get(document, "Statement")
	if !gjson.Valid(document) || !statements.Exists() {
		return false, false
	}
	certain = true
	for _, statement := range statements.Array() {
		if statement.Get("Effect").Str != "Allow" || !toEveryone(statement) {
			continue
		}
		limited, unknown := conditions(statement.Get("Condition"))
		if !limited && !unknown {
			return true, true
		}
		certain = certain && limited
	}
	return false, certain
}

func toEveryone(statement gjson.Result) bool {
	principal := statement.Get("Principal")
	return statement.Get("NotPrincipal").Exists() || slices.ContainsFunc(slices.Concat(principal.Array(), principal.Get("AWS").Array()),
		func(p gjson.Result) bool { return p.Str == "*" })
}

func conditions(condition gjson.Result) (limited, unknown bool) {
	for operator, keys := range condition.Map() {
		for key, values := range keys.Map() {
			key = strings.ToLower(key)
			fixed := !slices.ContainsFunc(values.Array(), func(v gjson.Result) bool { return strings.ContainsAny(v.Str, "*?$") })
			switch {
			case fixed && slices.Contains(limiting, key) && slices.Contains(matching, strings.ToLower(operator)):
				limited = true
			case !slices.Contains(incidental, key):
				unknown = true
			}
		}
	}
	return limited, unknown
}
