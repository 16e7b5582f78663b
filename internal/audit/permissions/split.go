package permissions

import (
	"encoding/json"
	"slices"

	"github.com/takeover/takeover/pkg/result"
)

// Limit is the most characters in a managed policy. IAM does not count white space.
const Limit = 6144

// Size is a policy's length without white space.
func Size(policy result.Policy) int {
	// Texts, and lists and maps of them, always encode.
	text, _ := json.Marshal(policy) //nolint:errchkjson // see above
	return len(text)
}

// Split returns policies that each fit [Limit], and together allow the same.
func Split(policy result.Policy) []result.Policy {
	parts := []result.Policy{{Version: policy.Version, Statement: []result.Statement{}}}
	for queue := slices.Clone(policy.Statement); len(queue) > 0; {
		part := &parts[len(parts)-1]
		fits := func(s result.Statement) bool {
			return Size(result.Policy{Version: part.Version, Statement: append(slices.Clip(part.Statement), s)}) <= Limit
		}
		head, rest := queue[0], queue[0]
		list, remainder := &head.Action, &rest.Action
		if len(head.Resource) > len(head.Action) {
			list, remainder = &head.Resource, &rest.Resource
		}
		for len(*list) > 1 && !fits(head) {
			*list = (*list)[:len(*list)-1]
		}
		if fits(head) || len(part.Statement) == 0 {
			part.Statement = append(part.Statement, head)
			if *remainder = (*remainder)[len(*list):]; len(*remainder) == 0 {
				queue = queue[1:]
				continue
			}
			queue[0] = rest
		}
		parts = append(parts, result.Policy{Version: policy.Version})
	}
	return parts
}
