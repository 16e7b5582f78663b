package match

import (
	"regexp"
	"strings"
)

// A merge of saved results knows these texts, so a new wording must leave the old one known.
const (
	// NoAccount and NoRegion explain an instance that was not found, and whose state does not place it.
	NoAccount = "not in this account, and its state does not say which account it is in"
	NoRegion  = "not in the listed regions, and its state does not say which region it is in"
	// NoAccountScope and NoRegionScope start the scopes of the gaps that count those, by state.
	NoAccountScope = "the account of resources"
	NoRegionScope  = "the region of resources"
	// UnreadOwner is in the reason of a row that is uncertain for a failed listing.
	UnreadOwner = "its owner may be among the unread "
	// Deposed starts the reason of an old object that awaits deletion, and its key follows.
	Deposed = "deposed object "
)

// OtherAccount explains an instance in an account that the run did not list.
func OtherAccount(account string) string { return "in account " + account + ", which was not listed" }

// OtherRegion explains an instance in a region that the run did not list.
func OtherRegion(region string) string { return "region " + region + " was not listed" }

var described = regexp.MustCompile(`^The credentials are for account \w+, but the states describe ([\w, ]+)\. Nothing`)

// Described returns the states' accounts that a [Verdict.Warning] names, and none for any other text.
func Described(warning string) []string {
	if found := described.FindStringSubmatch(warning); found != nil {
		return strings.Split(found[1], ", ")
	}
	return nil
}
