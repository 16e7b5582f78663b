package cloud

import (
	"maps"
	"slices"
	"testing"

	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/pkg/result"
)

func TestSpell(t *testing.T) {
	attributes := tfstate.ValueOf(`{"a": "x/Y", "n": 7, "empty": "", "null": null, "block": [{"arn": "p:q:r"}]}`)
	for template, want := range map[Template]string{
		"{a}:{n}": "x/Y:7", "{a|last|lower}": "y", "{empty,null,n}": "7", "{block.arn|tail}": "r",
		"{a}/{empty}": "", "{a}/{empty,=}": "x/Y/", "{null,=default}|{n}": "default|7", "plain": "plain",
	} {
		if got := template.Spell(attributes); got != want {
			t.Errorf("%s = %q, want %q", template, got, want)
		}
	}
}

var sample = Index(
	&Type{Name: "group", Stack: "X"}, &Type{Name: "rule", Parent: "group"}, &Type{Name: "old_rule", As: []string{"rule"}},
	&Type{Name: "lb", Aliases: []string{"alb"}}, &Type{Name: "lb_setting", As: []string{"lb"}, NonOwning: true},
	&Type{Name: StackMembers, Helper: true},
)

func TestSelect(t *testing.T) {
	for _, c := range []struct{ include, exclude, shown, needed []string }{
		{include: []string{"old_rule"}, shown: []string{"old_rule", "rule"}, needed: []string{StackMembers, "group", "rule"}},
		{include: []string{"rule"}, shown: []string{"old_rule", "rule"}, needed: []string{StackMembers, "group", "rule"}},
		{include: []string{"alb"}, shown: []string{"alb", "lb"}, needed: []string{"lb"}},
		{exclude: []string{"rule", "gr*"}, shown: []string{"alb", "lb", "lb_setting", "unknown"}, needed: []string{"lb"}},
	} {
		selection, err := sample.Select(c.include, c.exclude)
		if err != nil {
			t.Fatal(err)
		}
		shown := slices.DeleteFunc(append(slices.Sorted(maps.Keys(sample)), "unknown"), func(name string) bool { return !selection.Has(name) })
		if needed := slices.Sorted(maps.Keys(sample.Needed(selection))); !slices.Equal(shown, c.shown) || !slices.Equal(needed, c.needed) {
			t.Errorf("%v less %v shows %v and needs %v", c.include, c.exclude, shown, needed)
		}
	}
	if _, err := sample.Select([]string{"rules"}, nil); err == nil {
		t.Error("a mistyped type was accepted")
	}
}

func TestInstancesTakeTheirPlaceFromTheirProvider(t *testing.T) {
	instance := func(provider, attributes string) tfstate.Instance {
		return tfstate.Instance{Type: "aws_x", Provider: provider, Attributes: tfstate.ValueOf(attributes)}
	}
	state := &tfstate.State{Instances: []tfstate.Instance{
		instance("a", `{"arn": "arn:aws-cn:ec2:cn-north-1:111122223333:vpc/v"}`), instance("a", `{}`),
		instance("b", `{"availability_zone": "us-west-2-lax-1a"}`),
		instance("c", `{"region": "eu-west-1"}`), instance("c", `{"region": "eu-west-2"}`), instance("c", `{}`),
	}}
	var got []string
	for _, h := range Index(&Type{Name: "aws_x"}).StateResources([]tfstate.Stored{{Row: result.State{Status: result.StateRead},
		State: state}, {Row: result.State{Status: result.StateStale}, State: state}}) {
		got = append(got, h.Account+"/"+h.Region)
	}
	if want := []string{"111122223333/cn-north-1", "111122223333/cn-north-1", "/us-west-2", "/eu-west-1",
		"/eu-west-2", "/"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
