//go:build e2e

package front

import (
	"encoding/json"
	"net/http"
	"slices"
	"time"
)

// Event is a call that an IAM user made from the console.
type Event struct {
	User, Region, Service, Name string
	// Kind is CloudTrail's name for the type of Resource, such as AWS::EC2::Instance.
	Kind, Resource string
	Time           time.Time
}

// lookupEvents answers a lookup by resource name, in one page.
func (r request) lookupEvents(trail []Event) reply {
	var query struct {
		LookupAttributes []struct{ AttributeKey, AttributeValue string }
	}
	if json.Unmarshal(r.body, &query) != nil || len(query.LookupAttributes) != 1 || query.LookupAttributes[0].AttributeKey != "ResourceName" {
		return r.failure(http.StatusBadRequest, codes{json: "InvalidLookupAttributesException"})
	}
	type object = map[string]any
	events := []object{}
	for _, e := range slices.SortedFunc(slices.Values(trail), func(a, b Event) int { return b.Time.Compare(a.Time) }) {
		if e.Region != r.call.Region || e.Resource != query.LookupAttributes[0].AttributeValue {
			continue
		}
		events = append(events, object{
			"EventName": e.Name, "EventSource": e.Service + ".amazonaws.com", "EventTime": e.Time.Unix(), "Username": e.User, "ReadOnly": "false",
			"Resources": []object{{"ResourceType": e.Kind, "ResourceName": e.Resource}},
			"CloudTrailEvent": string(encode(object{
				"eventName": e.Name, "sessionCredentialFromConsole": "true", "userIdentity": object{"type": "IAMUser", "userName": e.User},
			})),
		})
	}
	return reply{http.StatusOK, http.Header{"Content-Type": {"application/x-amz-json-1.1"}}, encode(object{"Events": events})}
}

func encode(object map[string]any) []byte {
	text, err := json.Marshal(object)
	if err != nil {
		panic(err)
	}
	return text
}
