package handover

import (
	"testing"

	"github.com/takeover/takeover/pkg/result"
)

func TestFewerIsProgressOnlyIfAsMuchWasChecked(t *testing.T) {
	audit := func(unmanaged int) *result.Document {
		return &result.Document{Coverage: &result.Coverage{Unmanaged: unmanaged}, Scope: result.Scope{Regions: []string{"us-east-1", "eu-west-1"},
			Checks: []result.Check{{Name: result.CheckInventory, Outcome: result.Partial, Detail: "9 types"}}}}
	}
	for name, narrow := range map[string]func(*result.Document){
		"same":     func(*result.Document) {},
		"a region": func(d *result.Document) { d.Scope.Regions = d.Scope.Regions[:1] },
		"a filter": func(d *result.Document) { d.Scope.Filters = []string{"--type aws_vpc"} },
		"types":    func(d *result.Document) { d.Scope.Checks[0].Detail = "8 types" },
		"a gap":    func(d *result.Document) { d.Gaps = []result.Gap{{Check: result.CheckInventory, Scope: "aws_vpc"}} },
	} {
		now := audit(4)
		narrow(now)
		want := result.Measure{Name: result.MeasureUnmanaged, Then: 7, Now: 4, Comparable: name == "same"}
		if got := Compare(now, audit(7)).Measures[1]; got != want {
			t.Errorf("%s: %+v", name, got)
		}
	}
}
