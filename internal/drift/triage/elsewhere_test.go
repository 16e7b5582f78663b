package triage

import (
	"testing"

	"github.com/takeover/takeover/internal/plan/tfplan"
	"github.com/takeover/takeover/internal/state/tfstate"
)

func TestAPlanThatLookedElsewhereIsNotBelieved(t *testing.T) {
	const home, other = "111122223333", "444455556666"
	at := func(action tfplan.Action, places ...string) (changes []tfplan.Change) {
		for _, place := range places {
			changes = append(changes, tfplan.Change{Action: action, Before: tfstate.ValueOf(`{"arn": "arn:aws:sns:` + place + `:x"}`)})
		}
		return changes
	}
	east, west := "us-east-1:"+home, "us-west-2:"+home
	for name, c := range map[string]struct {
		gone, left []string
		signedIn   string
		doubted    bool
	}{
		"one of several is gone":           {[]string{east}, []string{east}, home, false},
		"the only one is gone":             {[]string{east}, nil, home, false},
		"signed in to another account":     {[]string{east}, nil, other, true},
		"a role reaches the account":       {[]string{east}, []string{west}, other, false},
		"a whole region is gone":           {[]string{east, east, east}, []string{":" + home}, home, true},
		"a saved plan has lost everything": {[]string{east, west, ":" + home}, nil, "", true},
	} {
		plan := &tfplan.Plan{Drift: at(tfplan.Delete, c.gone...), Changes: at(tfplan.NoOp, c.left...)}
		if reason := lookedElsewhere(plan, c.signedIn); (!reason.IsZero()) != c.doubted {
			t.Errorf("%s: got %q", name, reason)
		}
	}
}
