package access

import (
	"github.com/takeover/takeover/internal/aws/iamkey"
	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/pkg/result"
)

// Credentials returns a row for each key, in the order of the listing, with the state that holds it.
func Credentials(keys Keys, states []tfstate.Stored) []result.Credential {
	type holder struct{ address, state string }
	holders := map[string]holder{}
	for _, stored := range states {
		if stored.State == nil || stored.Row.Status == result.StateStale {
			continue
		}
		for i := range stored.State.Instances {
			instance := &stored.State.Instances[i]
			if instance.Type != "aws_iam_access_key" || instance.Data {
				continue
			}
			id := instance.Attributes.Get("id").Text()
			if other, held := holders[id]; !held || stored.Row.Location < other.state {
				holders[id] = holder{instance.Address(), stored.Row.Location}
			}
		}
	}
	rows := make([]result.Credential, 0, len(keys.Keys))
	for _, key := range keys.Keys {
		rows = append(rows, result.Credential{
			User: key.User, Key: iamkey.Abbreviate(key.ID), Active: key.Active,
			Created: key.Created, LastUsed: key.LastUsed, LastUseUnknown: key.LastUseUnknown,
			Account: keys.Account, Address: holders[key.ID].address, State: holders[key.ID].state,
		})
	}
	return rows
}
