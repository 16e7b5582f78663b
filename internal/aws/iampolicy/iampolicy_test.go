package iampolicy_test

import (
	"net/url"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/takeover/takeover/internal/aws/iampolicy"
)

func TestParse(t *testing.T) {
	const text = `{"Statement": {"Effect": "Allow", "Principal": "*", "Action": "s3:*", "NotResource": ["a%b", "c"],
		"Condition": {"Bool": {"aws:SecureTransport": true}}}}`
	want := iampolicy.Document{{
		Effect: "Allow", Principal: iampolicy.Principals{"AWS": {"*"}}, Action: []string{"s3:*"}, NotResource: []string{"a%b", "c"},
		Conditions: []iampolicy.Condition{{Operator: "Bool", Key: "aws:SecureTransport", Values: []string{"true"}}},
	}}
	for _, form := range []string{text, url.PathEscape(text)} {
		if diff := cmp.Diff(want, iampolicy.Parse(form)); diff != "" {
			t.Error(diff)
		}
	}
	for _, other := range []string{"", "%zz", "[]", "{}", `{"Statement": "x"}`, `{"Statement": [1]}`, `{"Statement": [{"broken}]}`} {
		if got := iampolicy.Parse(other); got != nil || got.Exposure() != iampolicy.Undetermined {
			t.Errorf("%q is read as %v", other, got)
		}
	}
}

func TestExposure(t *testing.T) {
	allow := func(rest string) string { return `{"Effect": "Allow", ` + rest + `}` }
	when := func(conditions string) string { return allow(`"Principal": "*", "Condition": {` + conditions + `}`) }
	for want, policies := range map[iampolicy.Exposure][]string{
		iampolicy.Public: {
			allow(`"Principal": {"AWS": ["arn:aws:iam::444455556666:root", "*"]}`),
			allow(`"NotPrincipal": {"AWS": "444455556666"}`),
			allow(`"Principal": {"Federated": "graph.facebook.com"}`),
			when(`"Bool": {"aws:SecureTransport": true}`),
			when(`"StringLike": {"aws:Referer": "https://example.com/*", "AWS:UserAgent": "agent"}`),
			when(`"StringLike": {"aws:SourceVpc": ["vpc-1", "vpc-*"]}`),
			when(`"StringNotEquals": {"aws:PrincipalOrgID": "o-1"}`),
			when(`"StringEqualsIfExists": {"aws:SourceVpc": "vpc-1"}`),
			when(`"ForAllValues:StringEquals": {"aws:PrincipalOrgID": "o-1"}`),
			when(`"IpAddress": {"aws:SourceIp": ["192.0.2.0/24", "0.0.0.0/7"]}`),
			when(`"IpAddress": {"aws:SourceIp": "2000::/31"}`),
			when(`"NotIpAddress": {"aws:SourceIp": "192.0.2.0/24"}`),
			when(`"StringEquals": {"kms:CallerAccount": "444455556666"}`) + "," + when(""),
		},
		iampolicy.NotPublic: {
			"",
			`{"Effect": "Deny", "Principal": "*"}`,
			allow(`"Action": "*"`),
			allow(`"Principal": {"AWS": "444455556666", "Service": "cloudtrail.amazonaws.com"}`),
			allow(`"Principal": {"Federated": "arn:aws:iam::444455556666:saml-provider/staff"}`),
			when(`"StringEquals": {"aws:PrincipalOrgID": "o-1", "aws:Referer": "x", "s3:other": "y"}`),
			when(`"ForAnyValue:StringEquals": {"aws:SourceVpc": "vpc-91237329"}`),
			when(`"IpAddress": {"aws:SourceIp": ["10.0.0.0/8", "192.0.2.1", "2001:db8::/32"]}`),
			when(`"StringLike": {"s3:DataAccessPointArn": "arn:aws:s3:us-west-2:123456789012:accesspoint/*"}`),
		},
		iampolicy.Undetermined: {
			when(`"StringEquals": {"kms:CallerAccount": "444455556666", "aws:Referer": "x"}`),
			when(`"ArnLike": {"aws:SourceArn": "arn:aws:s3:*:*:logs"}`),
			when(`"StringLike": {"aws:userid": "AROAEXAMPLE:*"}`),
			when(`"StringEquals": {"aws:PrincipalAccount": "${aws:ResourceAccount}"}`),
			when(`"StringEqualsIfExists": {"aws:PrincipalAccount": "444455556666"}`),
			when(`"ForAllValues:StringEquals": {"aws:SourceVpc": "vpc-1"}, "Null": {"aws:SourceVpc": false}`),
			when(`"IpAddress": {"aws:SourceIp": "` + iampolicy.UnknownValue + `"}`),
		},
	} {
		for _, statements := range policies {
			if got := iampolicy.Parse(`{"Statement": [` + statements + `]}`).Exposure(); got != want {
				t.Errorf("%s: got %d, want %d", statements, got, want)
			}
		}
	}
}

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		exact, folded bool
	}{
		{"b/*.tfstate", "b/env/a.tfstate.tfstate", true, true},
		{"b/?", "b/é", true, true},
		{"b/?", "b/", false, false},
		{"s3:get*", "s3:GetObject", false, true},
		{"[ab]*", "a", false, false},
		{"**", "", true, true},
	} {
		if exact, folded := iampolicy.Match(c.pattern, c.text), iampolicy.MatchFold(c.pattern, c.text); exact != c.exact || folded != c.folded {
			t.Errorf("%q on %q: Match %t, MatchFold %t", c.pattern, c.text, exact, folded)
		}
	}
}
