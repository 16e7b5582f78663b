package analyzer

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/takeover/takeover/internal/aws/awstest"
	"github.com/takeover/takeover/internal/aws/iampolicy"
	"github.com/takeover/takeover/internal/check/policy"
	"github.com/takeover/takeover/pkg/result"
)

const document = `{"Statement": [{
"Effect": "allow",
"Action": ["s3:GetObject",
"s3:GetObjekt"]}]}`

func attached(use iampolicy.Use, text string) policy.Policy {
	node, _ := policy.ParseJSON(text, func(start, _ int) policy.Place {
		return policy.Place{File: "p.json", Line: 1 + strings.Count(text[:start], "\n")}
	})
	return policy.Policy{Document: node, Use: use, Subject: string(use), Attached: policy.Place{File: "main.tf", Line: 7}}
}

func TestValidateSendsEachWholeDocumentOnceAndPlacesWhatIsNew(t *testing.T) {
	var mu sync.Mutex
	var asked []string
	session := awstest.Session(t, Operations, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("nextToken") != "" {
			fmt.Fprint(w, `{"findings": [{"findingType": "ERROR", "issueCode": "INVALID_ACTION", "findingDetails": "No such action.",
				"locations": [{"path": [{"value": "Statement"}, {"index": 0}, {"value": "Action"}, {"index": 1}]}]}]}`)
			return
		}
		var body struct{ PolicyType, ValidatePolicyResourceType string }
		if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
			t.Error(err)
		}
		mu.Lock()
		defer mu.Unlock()
		asked = append(asked, body.PolicyType+" "+body.ValidatePolicyResourceType)
		fmt.Fprint(w, `{"nextToken": "more", "findings": [{"findingType": "SUGGESTION", "issueCode": "EMPTY_SID_VALUE"},
			{"findingType": "ERROR", "issueCode": "INVALID_EFFECT", "locations": [{"path": [{"value": "Statement"}, {"index": 0}, {"value": "Effect"}]}]}]}`)
	})
	policies := []policy.Policy{attached(iampolicy.SQS, strings.Replace(document, "Objekt", policy.Hole, 1))}
	for _, use := range []iampolicy.Use{iampolicy.Managed, iampolicy.InlineRole, iampolicy.Trust, iampolicy.Bucket,
		iampolicy.SCP, iampolicy.Unattached} {
		policies = append(policies, attached(use, document))
	}
	ours := policy.Problem{Finding: result.Finding{Rule: "policy.effect"}, At: policy.Place{File: "p.json", Line: 2}}
	got := Validate(t.Context(), session.Config("eu-west-1"), policies, []policy.Problem{ours})

	slices.Sort(asked)
	want := []string{"IDENTITY_POLICY ", "RESOURCE_POLICY AWS::IAM::AssumeRolePolicyDocument",
		"RESOURCE_POLICY AWS::S3::Bucket", "SERVICE_CONTROL_POLICY "}
	if !slices.Equal(asked, want) || got.Validated != 5 || len(got.Gaps) > 0 {
		t.Errorf("asked %q, and got %+v", asked, got)
	}
	if len(got.Problems) != 1 || got.Problems[0].Line != 4 || got.Problems[0].AttachedLine != 7 || got.Problems[0].Rule != errorRule.ID {
		t.Errorf("got %+v", got.Problems)
	}
}

func TestADenialIsOneGap(t *testing.T) {
	session := awstest.Session(t, Operations, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Amzn-Errortype", "AccessDeniedException")
		w.WriteHeader(http.StatusForbidden)
		fmt.Fprint(w, `{"message": "no"}`)
	})
	got := Validate(t.Context(), session.Config("eu-west-1"),
		[]policy.Policy{attached(iampolicy.Managed, document), attached(iampolicy.Trust, document)}, nil)
	if got.Validated != 0 || len(got.Gaps) != 1 || !strings.Contains(got.Gaps[0].Fix, "access-analyzer:ValidatePolicy") {
		t.Errorf("got %+v", got)
	}
}

func TestTheOfflineRulesThatItNamesExist(t *testing.T) {
	known := map[string]bool{}
	for _, r := range policy.Rules {
		known[r.ID] = true
	}
	for code, ids := range alsoOurs {
		if slices.ContainsFunc(ids, func(id string) bool { return !known[id] }) {
			t.Errorf("%s: one of %v is no rule", code, ids)
		}
	}
}
