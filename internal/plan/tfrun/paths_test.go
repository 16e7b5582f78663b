package tfrun

import (
	"fmt"
	"testing"

	"github.com/takeover/takeover/internal/plan/tfplan"
)

func TestTheCopysPathIsNoChange(t *testing.T) {
	for _, c := range []struct {
		before, unknown string
		want            tfplan.Action
	}{
		{"/repo/a.zip", "{}", tfplan.NoOp},
		{"/repo/b.zip", "{}", tfplan.Update},
		{"/repo/a.zip", `{"etag":true}`, tfplan.Update},
	} {
		plan, err := parseInCheckout(fmt.Sprintf(`{"format_version":"1.2","resource_changes":[{"address":"a.b","mode":"managed",
			"change":{"actions":["update"],"before":{"source":%q},"after":{"source":"/tmp/x/tree/repo/a.zip"},"after_unknown":%s}}]}`,
			c.before, c.unknown), "/tmp/x/tree")
		if err != nil {
			t.Fatal(err)
		}
		if got := plan.Changes[0]; got.Action != c.want || got.After.Get("source").Text() != "/repo/a.zip" {
			t.Errorf("%v: %s to %s", c, got.Action, got.After.JSON())
		}
	}
}
