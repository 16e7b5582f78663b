package match

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"

	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/internal/text/phrase"
	"github.com/takeover/takeover/pkg/result"
)

const here, east, west = "111122223333", "us-east-1", "eu-west-1"

var types = cloud.Index(
	&cloud.Type{Name: "aws_group", Rank: cloud.Foundation, Unique: true, Inline: []cloud.Inline{{Attribute: "rule", Of: "aws_rule",
		Keys: func(group, rule tfstate.Value) (keys []string) {
			for _, peer := range rule.Get("peers").Texts() {
				keys = append(keys, group.Get("id").Text()+"/"+rule.Get("port").Text()+"/"+peer)
			}
			return keys
		}}}},
	&cloud.Type{Name: "aws_rule", Parent: "aws_group", ParentKey: "{group}"},
	&cloud.Type{Name: "aws_group_setting", As: []string{"aws_group"}, NonOwning: true},
	&cloud.Type{Name: "aws_topic", Aliases: []string{"aws_old_topic"}, Stack: "AWS::SNS::Topic"},
	&cloud.Type{Name: "aws_store", Rank: cloud.DataStore, Global: true},
	&cloud.Type{Name: "aws_role", Global: true, Stack: "AWS::IAM::Role"},
	&cloud.Type{Name: "aws_user", Global: true, Caseless: true, Fallback: "{serial}"},
	&cloud.Type{Name: cloud.Tagged, Helper: true},
	&cloud.Type{Name: cloud.StackMembers, Helper: true},
)

var denied = &cloud.Fault{Class: cloud.Denied, Action: "svc:List", Reason: phrase.Verbatim("access denied")}

// world is one case: states and an account with two regions, both listed and empty at first.
type world struct {
	Input
	states []tfstate.Stored
}

func newWorld() *world {
	w := &world{Input: Input{Types: types, Code: code{}, Listings: &cloud.Listings{Account: here, Regions: []string{west, east}}}}
	for name, t := range types {
		regions := w.Listings.Regions
		if t.Global {
			regions = []string{""}
		}
		for _, region := range regions {
			if name == t.Name && t.As == nil {
				w.Listings.All = append(w.Listings.All, cloud.Listing{Type: name, Region: region})
			}
		}
	}
	return w
}

func (w *world) listing(name, region string) *cloud.Listing {
	for i := range w.Listings.All {
		if l := &w.Listings.All[i]; l.Type == name && l.Region == region {
			return l
		}
	}
	panic(name)
}

func (w *world) has(name, region string, resources ...cloud.Resource) {
	l := w.listing(name, region)
	l.Resources = append(l.Resources, resources...)
}

// state adds a root's state.
func (w *world) state(instances ...tfstate.Instance) *result.State {
	row := result.State{Location: fmt.Sprint("state", len(w.states)), Root: "root", Status: result.StateRead}
	w.states = append(w.states, tfstate.Stored{Row: row, State: &tfstate.State{Instances: instances}})
	return &w.states[len(w.states)-1].Row
}

// held is an instance whose ARN places it in an account and region.
func held(address, account, region, id string, more ...string) tfstate.Instance {
	kind, name, _ := strings.Cut(address, ".")
	fields := append([]string{fmt.Sprintf(`"id": %q, "arn": "arn:aws:svc:%s:%s:%s"`, id, region, account, id)}, more...)
	return tfstate.Instance{Type: kind, Name: name, Attributes: tfstate.ValueOf("{" + strings.Join(fields, ",") + "}")}
}

func (w *world) compare() Verdict {
	w.StateResources = types.StateResources(w.states)
	return Compare(w.Input)
}

// expect compares the rows in order, each as "status ID", with a question mark if it is uncertain.
func (w *world) expect(t *testing.T, want ...string) Verdict {
	t.Helper()
	verdict := w.compare()
	var got []string
	for _, row := range verdict.Resources {
		got = append(got, string(row.Status)+" "+row.ID+map[bool]string{true: "?"}[row.Uncertain])
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("rows (-want +got):\n%s", diff)
	}
	return verdict
}

func expectGap(t *testing.T, verdict Verdict, want string) {
	t.Helper()
	if len(verdict.Gaps) != 1 || !strings.Contains(fmt.Sprint(verdict.Gaps[0]), want) {
		t.Errorf("want one gap with %q, got %+v", want, verdict.Gaps)
	}
}

// code holds each resource's blocks by its name. Any other resource's code is unreadable.
type code map[string][]cty.Value

func (c code) Elements(_ string, address tfconfig.Address, _ string) ([]cty.Value, tfconfig.Presence) {
	if blocks, ok := c[address.Name]; ok {
		return blocks, tfconfig.Declared
	}
	return nil, tfconfig.Unreadable
}
