package backend

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/takeover/takeover/internal/text/phrase"
	"github.com/takeover/takeover/internal/text/shell"
)

// wholeBlock is the AWS CLI's spelling of a public access block with all of it on.
var wholeBlock = strings.Join(Block{}.off(), "=true,") + "=true"

// accountBlocks judges each account that owns a state bucket once.
func (j *judge) accountBlocks() {
	judged := map[string]bool{}
	for _, b := range j.Buckets {
		if b.Missing || b.Account != "" && judged[b.Account] {
			continue
		}
		judged[b.Account] = true
		off := b.AccountBlock.Value.off()
		if j.unread(b.AccountBlock.Fault, phrase.New("account-block", "account's public access block for %s", b.url()), b.Region) || len(off) == 0 {
			continue
		}
		finding := accountBlockRule.Finding("account "+b.Account,
			"The account's public access block leaves "+strings.Join(off, ", ")+" off, so each bucket depends on its own.",
			fix("This affects every bucket, so first check that none is public on purpose, such as a website's:",
				b.Credentials.AWS(b.Region, "s3control", "put-public-access-block", "--account-id", b.Account, "--public-access-block-configuration", wholeBlock)))
		finding.Account = b.Account
		j.report(finding, Place{})
	}
}

// tlsOnly is a policy statement that denies plain HTTP on a bucket.
func tlsOnly(bucketARN string) string {
	return fmt.Sprintf(`{"Effect":"Deny","Principal":"*","Action":"s3:*","Resource":[%q,%q],"Condition":{"Bool":{"aws:SecureTransport":"false"}}}`,
		bucketARN, bucketARN+"/*")
}

func policyOf(statement string) string {
	return `{"Version":"2012-10-17","Statement":[` + statement + `]}`
}

func (j *judge) plainHTTP(b Bucket) {
	bucketARN := "arn:" + b.Partition + ":s3:::" + b.Name
	if j.unread(b.Policy.Fault, phrase.New("tls", "TLS requirement of %s", b.url()), b.Region) || !slices.ContainsFunc(j.statesIn(b), func(state State) bool {
		object := bucketARN + "/" + keyOf(state.Row)
		return !deniesHTTP(b.Policy.Value, "s3:getobject", object) || !deniesHTTP(b.Policy.Value, "s3:putobject", object)
	}) {
		return
	}
	finding := plainHTTPRule.Finding(b.url(), "The bucket has no policy, so it serves states over plain HTTP too.",
		fix("Require TLS:", b.command("put-bucket-policy", "--policy", policyOf(tlsOnly(bucketARN)))))
	if b.Policy.Value != "" {
		edit := b.Credentials.AWSEdit(b.Region, b.call("get-bucket-policy", "--query", "Policy", "--output", "text"),
			shell.Command("jq", "--argjson", "deny", tlsOnly(bucketARN), ".Statement = ([.Statement, $deny] | flatten)"),
			b.call("put-bucket-policy"), "--policy")
		finding.Message = "The bucket's policy does not deny plain HTTP to everyone for every state."
		finding.Fix = fix("Require TLS; this keeps the other statements, and needs jq:", edit)
	}
	j.reportOn(b, finding)
}

// deniesHTTP reports whether a policy denies everyone an action, in lower case, on an object without TLS.
func deniesHTTP(policy, action, object string) bool {
	return slices.ContainsFunc(gjson.Get(policy, "Statement").Array(), func(s gjson.Result) bool {
		return s.Get("Effect").Str == "Deny" && !s.Get("NotPrincipal").Exists() && toEveryone(s) && onlyWithoutTLS(s.Get("Condition")) &&
			slices.ContainsFunc(s.Get("Action").Array(), func(a gjson.Result) bool { return wildcard(strings.ToLower(a.Str), action) }) &&
			slices.ContainsFunc(s.Get("Resource").Array(), func(r gjson.Result) bool { return wildcard(r.Str, object) })
	})
}

// onlyWithoutTLS accepts one further condition, the usual exemption of AWS's own services.
func onlyWithoutTLS(condition gjson.Result) bool {
	found := false
	for operator, keys := range condition.Map() {
		for key, values := range keys.Map() {
			key = strings.ToLower(key)
			isFalse := strings.HasPrefix(strings.ToLower(operator), "bool") &&
				slices.ContainsFunc(values.Array(), func(v gjson.Result) bool { return strings.EqualFold(v.String(), "false") })
			if !isFalse || key != "aws:securetransport" && key != "aws:principalisawsservice" {
				return false
			}
			found = found || key == "aws:securetransport"
		}
	}
	return found
}

// wildcard matches as IAM does, where * crosses slashes.
func wildcard(pattern, text string) bool {
	matched, err := regexp.MatchString("(?s)^"+strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern))+"$", text)
	return err == nil && matched
}
