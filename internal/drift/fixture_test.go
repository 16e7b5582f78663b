package drift

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/takeover/takeover/internal/plan/tfplan"
	"github.com/takeover/takeover/internal/secrets"
)

// resource is one resource of a written plan. Its fields are JSON, in which ' stands for ".
type resource struct {
	kind, name string
	// old is empty where there is no drift.
	old, cloud, code string
	// actions is update unless set. inChange and beside add fields to the change and to its entry.
	actions, inChange, beside string
	expressions               string
}

// text spells JSON as a string, for use in a resource.
func text(json string) string { return secrets.Quote(strings.ReplaceAll(json, "'", `"`)) }

func planJSON(extra string, resources ...resource) []byte {
	var changes, drift, blocks []string
	for _, r := range resources {
		kind, name := cmp.Or(r.kind, "aws_thing"), cmp.Or(r.name, "x")
		head := fmt.Sprintf(`'address':'%s.%s','mode':'managed','type':'%[1]s','name':'%[2]s'`, kind, name)
		cloud := cmp.Or(r.cloud, "null")
		changes = append(changes, fmt.Sprintf(`{%s%s,'change':{'actions':[%s],'before':%s,'after':%s%s}}`,
			head, r.beside, cmp.Or(r.actions, "'update'"), cloud, cmp.Or(r.code, cloud), r.inChange))
		if r.old != "" {
			drift = append(drift, fmt.Sprintf(`{%s,'change':{'actions':['%s'],'before':%s,'after':%s}}`,
				head, map[bool]string{true: "delete", false: "update"}[r.cloud == ""], r.old, cloud))
		}
		blocks = append(blocks, fmt.Sprintf(`{%s,'provider_config_key':'aws','expressions':%s}`, head, cmp.Or(r.expressions, "{}")))
	}
	return []byte(strings.ReplaceAll(fmt.Sprintf(`{'format_version':'1.2','resource_changes':[%s],'resource_drift':[%s],
		'configuration':{'root_module':{'resources':[%s],'variables':{'hush':{'sensitive':true}}}}%s}`,
		strings.Join(changes, ","), strings.Join(drift, ","), strings.Join(blocks, ","), extra), "'", `"`))
}

type failer interface{ Fatal(...any) }

func planOf(t failer, extra string, resources ...resource) *tfplan.Plan {
	plan, err := tfplan.Parse(planJSON(extra, resources...))
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

// lines spells an explanation, a line for each entry and attribute, and gives all its summaries.
func lines(t failer, x Explanation) (shown, summaries string) {
	var all []string
	for i, entries := range [][]Entry{x.Changes, x.Ignored, x.Noise} {
		for _, e := range entries {
			if _, err := json.Marshal(e.Change); err != nil || len(e.Differences) != len(e.Attributes) {
				t.Fatal("a broken entry:", e.Address, err)
			}
			all = append(all, strings.Join(append([]string{[]string{"", "ignored ", "noise "}[i] + e.Action, e.Cause}, e.ReplacePaths...), " "))
			for _, a := range e.Attributes {
				all = append(all, fmt.Sprintf("%s: %s > %s %s%s", a.Path, a.Cloud, a.Code, a.Cause, map[bool]string{true: " unknown"}[a.Unknown]))
			}
			summaries += e.Summary
		}
	}
	return strings.ReplaceAll(strings.Join(all, " | "), `"`, "'"), summaries
}
