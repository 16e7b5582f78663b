package secrets

import (
	"strings"

	"github.com/takeover/takeover/internal/state/tfstate"
)

// accountsByProvider holds the account in which each provider configuration
// of a state made its resources, or "" if they disagree.
type accountsByProvider map[string]string

func providerAccounts(state *tfstate.State) accountsByProvider {
	accounts := accountsByProvider{}
	for i := range state.Instances {
		instance := &state.Instances[i]
		account := AccountIn(instance)
		if account == "" {
			continue
		}
		if other, seen := accounts[instance.Provider]; seen && other != account {
			account = ""
		}
		accounts[instance.Provider] = account
	}
	return accounts
}

// AccountIn returns the account of an instance's provider, if the instance shows it.
func AccountIn(instance *tfstate.Instance) string {
	if instance.Type == "aws_caller_identity" {
		return instance.Attributes.Get("account_id").Text()
	}
	// Other data sources, and shares that were accepted, describe what other accounts own.
	if instance.Data && instance.Type != "aws_iam_user" || containsAny(instance.Type, "accepter", "organizations") {
		return ""
	}
	if parts := strings.SplitN(instance.Attributes.Get("arn").Text(), ":", 6); len(parts) == 6 && len(parts[4]) == 12 {
		return parts[4]
	}
	return ""
}

// keyOf names an aws_iam_access_key, which has no ARN to show its account.
func (a accountsByProvider) keyOf(instance *tfstate.Instance) AccessKey {
	return AccessKey{
		ID:      strings.Clone(instance.Attributes.Get("id").Text()),
		User:    strings.Clone(instance.Attributes.Get("user").Text()),
		Account: strings.Clone(a[instance.Provider]),
	}
}

// pairWithKeyID ties a secret access key to the key ID beside it, as in an
// environment, if there is just one of each.
func pairWithKeyID(found []Hit, parent tfstate.Value) {
	var secret *Hit
	for i := range found {
		if found[i].Kind == AWSKey {
			if secret != nil {
				return
			}
			secret = &found[i]
		}
	}
	if secret == nil || secret.Key.ID != "" {
		return
	}
	var ids []string
	for _, value := range parent.Fields() {
		ids = appendKeyID(ids, value)
	}
	for element := range parent.Elements() {
		ids = appendKeyID(appendKeyID(ids, element.Get("value")), element.Get("Value"))
	}
	if len(ids) == 1 {
		secret.Key = AccessKey{ID: strings.Clone(ids[0]), Inferred: true}
	}
}

func appendKeyID(ids []string, value tfstate.Value) []string {
	if keyID.MatchString(value.Text()) {
		return append(ids, value.Text())
	}
	return ids
}

// IsKeyID reports whether a text is the ID of an IAM access key.
func IsKeyID(text string) bool { return keyID.MatchString(text) }
