package advice

import (
	"slices"

	"github.com/takeover/takeover/internal/drift"
	"github.com/takeover/takeover/pkg/result"
)

// controlled are the attributes that scaling, deployments or AWS's own upgrades usually change.
var controlled = map[string][]string{
	"aws_autoscaling_group":                     {"desired_capacity"},
	"aws_ecs_service":                           {"desired_count"},
	"aws_dynamodb_table":                        {"read_capacity", "write_capacity"},
	"aws_spot_fleet_request":                    {"target_capacity"},
	"aws_lambda_provisioned_concurrency_config": {"provisioned_concurrent_executions"},
}

// Lasting returns the top-level attributes of a change that a controller keeps changing,
// and that belong in ignore_changes for good. It never returns tags, or anything
// of a change that bears on security.
func Lasting(e *drift.Entry) []string {
	var kind result.ActorKind
	if e.ChangedBy != nil {
		kind = e.ChangedBy.Kind
	}
	if e.Action != result.ActionUpdate || e.Cause == result.CauseCode || kind == result.ActorPerson || kind == result.ActorTerraform {
		return nil
	}
	var usual, others []string
	for i, d := range e.Differences {
		switch name := top(d); {
		case name == "" || isTags(name) || i < len(e.Attributes) && e.Attributes[i].Cause == result.CauseCode:
		case slices.Contains(controlled[e.Type], name):
			usual = append(usual, name)
		case kind == result.ActorController:
			others = append(others, name)
		}
	}
	// The trail names one actor for the whole resource, so the usual attributes are the better evidence.
	if usual == nil {
		usual = others
	}
	if usual == nil {
		return nil
	}
	if risk := exposureOf(e); risk.mistakes != nil || risk.opens != nil {
		return nil
	}
	slices.Sort(usual)
	return slices.Compact(usual)
}

func top(d drift.Difference) string {
	if len(d.Path) == 0 {
		return ""
	}
	return d.Path[0]
}

func isTags(name string) bool { return name == "tags" || name == "tags_all" }
