package manual

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestCalls(t *testing.T) {
	got := Calls(`# takeover in a comment, which isn't run
go run ./cmd/takeover demo    # nor's this
terraform show -json > plan.json && A=b takeover policy \
  --plan plan.json 2>&1 | less
takeover report - < audit.json > out.txt; echo takeover
takeover decide 'a:b*' --reason="it's #1; fine"`)
	want := []Call{
		{Args: []string{"demo"}},
		{Args: []string{"policy", "--plan", "plan.json"}},
		{Args: []string{"report", "-"}, Stdin: "audit.json"},
		{Args: []string{"decide", "a:b*", "--reason=it's #1; fine"}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
