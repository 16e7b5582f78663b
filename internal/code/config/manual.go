package config

import (
	"strings"

	"github.com/takeover/takeover/internal/aws/iamkey"
	"github.com/takeover/takeover/internal/text/wildcard"
	"github.com/takeover/takeover/pkg/result"
)

// ManualReasons returns a function that gives the reason of the block that covers a resource, or "".
// A block that names the resource comes before a pattern, and one that names its region before one that names none.
func ManualReasons(blocks []Manual) func(*result.Resource) string {
	type key struct{ kind, id, region string }
	reasons := map[key]string{}
	var patterns wildcard.Index
	for i, manual := range blocks {
		reasons[key{manual.Type, manual.ID, manual.Region}] = manual.Reason
		if manual.Pattern {
			patterns.Add(i, strings.Split(manual.Type+"."+manual.ID, "*"))
		}
	}
	lookUp := func(row *result.Resource) string {
		for _, region := range []string{row.Region, ""} {
			if reason := reasons[key{row.Type, row.ID, region}]; reason != "" {
				return reason
			}
		}
		for _, i := range patterns.Candidates(row.Type + "." + row.ID) {
			if blocks[i].Covers(row) {
				return blocks[i].Reason
			}
		}
		return ""
	}
	return func(row *result.Resource) string {
		reason := lookUp(row)
		// A block may have an access key's ID shortened, as decide writes it.
		if short := iamkey.Shorten(row.ID); reason == "" && short != row.ID {
			return lookUp(&result.Resource{Type: row.Type, ID: short, Region: row.Region})
		}
		return reason
	}
}
