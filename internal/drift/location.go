package drift

import (
	"regexp"
	"strings"
)

var (
	accountID  = regexp.MustCompile(`^\d{12}$`)
	regionName = regexp.MustCompile(`^[a-z]{2,4}(?:-[a-z]+)+-\d+$`)
)

// ownLocation reads the account and region from a resource's attributes.
func ownLocation(values value) (account, region string) {
	if arn := strings.SplitN(values.Get("arn").Text(), ":", 6); len(arn) == 6 {
		region, account = arn[3], arn[4]
	}
	if region == "" {
		region = values.Get("region").Text()
	}
	if !accountID.MatchString(account) {
		account = ""
	}
	if !regionName.MatchString(region) {
		region = ""
	}
	return account, region
}

// locate gives each resource its own account and region, or else those on which its provider's other resources agree.
func locate(subjects []subject, providers value) {
	const disputed = "?"
	accounts, regions := map[string]string{}, map[string]string{}
	note := func(all map[string]string, provider, seen string) {
		switch {
		case seen == "":
		case all[provider] == "":
			all[provider] = seen
		case all[provider] != seen:
			all[provider] = disputed
		}
	}
	for i := range subjects {
		s := &subjects[i]
		values := (&Entry{Planned: s.planned, Drifted: s.drifted}).Values()
		if values.IsNull() && s.planned != nil {
			values = s.planned.After
		}
		s.account, s.region = ownLocation(values)
		for _, provider := range []string{s.provider(), ""} {
			note(accounts, provider, s.account)
			note(regions, provider, s.region)
		}
	}
	for key, provider := range providers.Fields() {
		if region := provider.At("expressions.region.constant_value").Text(); regionName.MatchString(region) {
			regions[key] = region
		}
	}
	for i := range subjects {
		s := &subjects[i]
		if !strings.HasPrefix(s.object.Type, "aws") {
			continue
		}
		if account := accounts[s.provider()]; s.account == "" && account != disputed {
			s.account = account
		}
		if region := regions[s.provider()]; s.region == "" && region != disputed {
			s.region = region
		}
	}
}

// provider is the key of the resource's provider configuration. One that left the code has "", which stands for them all.
func (s *subject) provider() string {
	if s.block == nil {
		return ""
	}
	return s.block.provider
}
