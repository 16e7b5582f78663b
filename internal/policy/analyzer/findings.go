package analyzer

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/accessanalyzer/types"

	"github.com/takeover/takeover/internal/policy"
	"github.com/takeover/takeover/internal/rule"
	"github.com/takeover/takeover/pkg/result"
)

const fix = "Follow the finding's link to AWS's explanation."

var (
	errorRule = rule.Rule{ID: "policy.analyzer-error", Severity: result.High, Fix: fix,
		Fires: "Under --validate, IAM Access Analyzer reports an error, such as an action that does not exist.",
		Why:   "AWS rejects the policy, or that part of it has no effect."}
	securityRule = rule.Rule{ID: "policy.analyzer-security", Severity: result.Medium, Fix: fix,
		Fires: "Under --validate, IAM Access Analyzer gives a security warning.",
		Why:   "The policy allows more than AWS thinks safe."}
	warningRule = rule.Rule{ID: "policy.analyzer-warning", Severity: result.Low, Fix: fix,
		Fires: "Under --validate, IAM Access Analyzer gives a general warning.",
		Why:   "The policy may not do what its author meant."}

	// Rules are those of Access Analyzer's findings. Its suggestions are about style, and have none.
	Rules = []rule.Rule{errorRule, securityRule, warningRule}

	ruleOf = map[types.ValidatePolicyFindingType]rule.Rule{
		types.ValidatePolicyFindingTypeError:           errorRule,
		types.ValidatePolicyFindingTypeSecurityWarning: securityRule,
		types.ValidatePolicyFindingTypeWarning:         warningRule,
	}
)

// alsoOurs matches the issue codes of faults that the offline rules find too.
var alsoOurs = regexp.MustCompile(`^(INVALID_(OPERATOR|EFFECT|VERSION|POLICY_ELEMENT|PRINCIPAL_(KEY|FORMAT)|ARN_PREFIX)|` +
	`MISSING_(ACTION|ARN_FIELD|EFFECT|PRINCIPAL|RESOURCE|STATEMENT|VERSION)|UNSUPPORTED_(PRINCIPAL|SID|ELEMENT_COMBINATION)|` +
	`ROLE_TRUST_POLICY_SYNTAX_ERROR_RESOURCE|SCP_SYNTAX_ERROR_PRINCIPAL|DATA_TYPE_MISMATCH|JSON_SYNTAX_ERROR|DUPLICATE_KEYS.*|UNIQUE_SIDS.*|` +
	`POLICY_SIZE_EXCEEDS.*|PASS_ROLE_WITH_STAR.*|CREATE_SLR_WITH_STAR_IN_ACTION_AND_RESOURCE|ALLOW_WITH_NOT_PRINCIPAL|WILDCARD_WITHOUT_LIKE_OPERATOR)$`)

type line struct {
	file   string
	number int
}

func lineOf(at policy.Place) line { return line{at.File, at.Line} }

type fault struct {
	at      policy.Place
	message string
}

// collector gathers each of AWS's findings once.
type collector struct {
	known    map[line]bool
	seen     map[fault]bool
	problems []policy.Problem
}

func newCollector(known []policy.Problem) *collector {
	c := &collector{known: map[line]bool{}, seen: map[fault]bool{}}
	for i := range known {
		c.known[lineOf(known[i].At)] = true
	}
	return c
}

func (c *collector) add(p policy.Policy, findings []types.ValidatePolicyFinding) {
	for _, f := range findings {
		r, wanted := ruleOf[f.FindingType]
		at, statement := locate(p.Document, f.Locations)
		at, code := cmp.Or(at, p.Attached), aws.ToString(f.IssueCode)
		found := fault{at, "Access Analyzer reports " + code + ": " + aws.ToString(f.FindingDetails)}
		if !wanted || c.seen[found] || alsoOurs.MatchString(code) && (c.known[lineOf(p.Attached)] || c.knows(statement)) {
			continue
		}
		c.seen[found] = true
		finding := r.Finding(p.Subject, found.message, "See "+cmp.Or(aws.ToString(f.LearnMoreLink), "Access Analyzer's policy check reference."))
		finding.File, finding.Line, finding.AttachedFile, finding.AttachedLine = at.File, at.Line, p.Attached.File, p.Attached.Line
		c.problems = append(c.problems, policy.Problem{Finding: finding, At: at, Attached: p.Attached})
	}
}

// knows reports whether an offline finding lies anywhere in a value.
func (c *collector) knows(n *policy.Node) bool {
	return c.known[lineOf(n.At)] || slices.ContainsFunc(n.Items, c.knows) ||
		slices.ContainsFunc(n.Fields, func(f policy.Field) bool { return c.knows(f.Key) || c.knows(f.Value) })
}

// locate follows a finding's first path as far as it leads. It also returns the statement on the way, or else the document.
func locate(document *policy.Node, locations []types.Location) (at policy.Place, statement *policy.Node) {
	node, statement := document, document
	if len(locations) == 0 {
		return node.At, statement
	}
	for _, element := range locations[0].Path {
		next := step(node, element)
		if next == nil {
			break
		}
		if node = next; statement == document && node.Kind == policy.Object {
			statement = node
		}
	}
	return node.At, statement
}

func step(node *policy.Node, element types.PathElement) *policy.Node {
	field := func(key string) (found policy.Field) {
		if i := slices.IndexFunc(node.Fields, func(f policy.Field) bool { return f.Key.Text == key }); i >= 0 {
			return node.Fields[i]
		}
		return found
	}
	switch e := element.(type) {
	case *types.PathElementMemberValue:
		return field(e.Value).Value
	case *types.PathElementMemberKey:
		return field(e.Value).Key
	case *types.PathElementMemberIndex:
		if e.Value >= 0 && int(e.Value) < len(node.Items) {
			return node.Items[e.Value]
		}
		// A lone value may be spoken of as a list of one.
		if e.Value == 0 && node.Kind != policy.List {
			return node
		}
	}
	return nil
}
