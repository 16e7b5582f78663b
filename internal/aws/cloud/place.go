package cloud

import (
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/takeover/takeover/internal/state/tfstate"
)

var (
	accountID = regexp.MustCompile(`^\d{12}$`)
	// The name of a zone, Local Zones included, starts with that of its region.
	regionName = regexp.MustCompile(`^[a-z]{2,4}(-[a-z]+)+-\d+`)
)

// IsRegion reports whether text is spelled as a region's name.
func IsRegion(text string) bool { return text != "" && regionName.FindString(text) == text }

// place returns the account and region that an instance itself records.
func place(instance *tfstate.Instance, t *Type) (account, region string) {
	attributes := instance.Attributes
	var own arn.ARN
	if t == nil || !t.ForeignARN {
		own, _ = arn.Parse(Template("{arn,id}").Spell(attributes))
	}
	if account = instance.Identity.Get("account_id").Text(); !accountID.MatchString(account) {
		account = accountID.FindString(own.AccountID)
	}
	if region = regionName.FindString(attributes.Get("region").Text()); region != "" {
		return account, region
	}
	if region = regionName.FindString(own.Region); region != "" {
		return account, region
	}
	return account, regionName.FindString(attributes.Get("availability_zone").Text())
}

// ARNKind returns the kind of resource that an ARN names, such as "instance", or "-" if it has only a name.
func ARNKind(parsed arn.ARN) string {
	resource := strings.TrimPrefix(parsed.Resource, "/")
	if end := strings.IndexAny(resource, "/:"); end >= 0 {
		return resource[:end]
	}
	return "-"
}
