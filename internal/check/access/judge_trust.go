package access

import (
	"regexp"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/aws/iampolicy"
	"github.com/takeover/takeover/pkg/result"
)

const (
	oidcProvider = ":oidc-provider/"
	githubIssuer = "token.actions.githubusercontent.com"
)

// publicIssuers give a token to anyone who signs up.
var publicIssuers = []string{githubIssuer, "gitlab.com", "app.terraform.io", "app.eu.terraform.io", "agent.buildkite.com",
	"api.pulumi.com/oidc", "accounts.google.com"}

var (
	// anySubject is a pattern of wildcards alone, or one that leaves the owner open.
	anySubject = regexp.MustCompile(`^(system:serviceaccount:)?[?:/]*\*[*?:/]*$|^(repo|project_path|organization):?\*+([:/]|$)`)
	// A token always has a subject, so IfExists and the set operators test it too.
	matching = regexp.MustCompile(`^(ForAnyValue:|ForAllValues:)?(String|Arn)(Equals|EqualsIgnoreCase|Like)(IfExists)?$`)
)

func (a *Account) judgeTrust() (findings []result.Finding) {
	for _, role := range a.Roles {
		var worst result.Finding
		for i := range role.Trust {
			s := &role.Trust[i]
			if !s.Allows() || !s.CoversAction("sts:AssumeRoleWithWebIdentity") {
				continue
			}
			for _, federated := range s.Principal["Federated"] {
				if _, issuer, isOIDC := strings.Cut(federated, oidcProvider); isOIDC {
					if finding := a.judgeSubject(role, issuer, s); finding.Severity.Rank() > worst.Severity.Rank() {
						worst = finding
					}
				}
			}
		}
		if worst.Rule != "" {
			findings = append(findings, worst)
		}
	}
	return findings
}

// judgeSubject returns the zero Finding if the statement limits the subject.
func (a *Account) judgeSubject(role Role, issuer string, s *iampolicy.Statement) result.Finding {
	fault := "no condition that names a subject"
	var others []string
	for _, c := range s.Conditions {
		claim, ofIssuer := strings.CutPrefix(strings.ToLower(c.Key), strings.ToLower(issuer)+":")
		open := strings.Contains(c.Operator, "Like") && slices.ContainsFunc(c.Values, anySubject.MatchString)
		switch {
		case !ofIssuer || !matching.MatchString(c.Operator):
		case claim == "sub" && !open:
			return result.Finding{}
		case claim == "sub":
			fault = "only a wildcard for the subject or its owner"
		case claim != "aud" && !open:
			others = append(others, claim)
		}
	}
	finding := ruleOIDC.Finding(role.Name, "This role trusts "+issuer+" with "+fault+".",
		"In its trust policy, test `"+issuer+":sub` for your own repository or workload.")
	switch {
	case a.Providers != nil && !slices.Contains(a.Providers, issuer):
		finding.Severity, finding.Message = result.Low, finding.Message+" The account has no such provider now; adding it would open the role."
	case len(others) > 0:
		finding.Severity, finding.Message = result.Low, finding.Message+" It does test the claim "+slices.Min(others)+", which may be enough."
	case slices.Contains(publicIssuers, issuer):
		finding.Message += " Anyone can get a token from that issuer."
	default:
		finding.Severity, finding.Message = result.Medium, finding.Message+" Every workload or user of that issuer may be able to assume it."
	}
	if slices.ContainsFunc(role.Trust, func(s iampolicy.Statement) bool { return !s.Allows() }) {
		finding.Message += " A Deny statement may narrow it."
	}
	return finding
}
