package advice

import (
	"regexp"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/code/addrs"
	"github.com/takeover/takeover/internal/drift"
	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/pkg/result"
)

// maxReferrers bounds a change's list, so that the lists of a large plan do not grow with its square.
const maxReferrers = 100

var (
	generatedID = regexp.MustCompile(`^[a-z]+(-[a-z]+)?-[0-9a-f]{8,}$`)
	// ownFields describe a resource itself, so an equal text in one is a coincidence.
	ownFields = set("id", "arn", "name", "identifier", "tags", "tags_all", "description")
)

// findReferrers fills in ReferredBy, from the code's references and from IDs and ARNs in the state's values.
func (a *adviser) findReferrers() {
	owners, deleted := map[string][]*drift.Entry{}, map[string]bool{}
	var doomed []*drift.Entry
	for i := range a.Entries {
		e := &a.Entries[i]
		e.ReferredBy = nil
		if !e.Destroys() {
			continue
		}
		doomed = append(doomed, e)
		if e.Action == result.ActionDelete && e.Deposed == "" {
			deleted[e.Address] = true
		}
		for _, handle := range identifiersOf(e.Values()) {
			if len(owners[handle]) < maxReferrers {
				owners[handle] = append(owners[handle], e)
			}
		}
	}
	for _, object := range a.Plan.Prior {
		if len(owners) == 0 || deleted[object.Address] {
			continue
		}
		mentions(object.Values, func(text string) {
			for _, e := range owners[text] {
				if n := len(e.ReferredBy); e.Address != object.Address &&
					n < maxReferrers && (n == 0 || e.ReferredBy[n-1] != object.Address) {
					e.ReferredBy = append(e.ReferredBy, object.Address)
				}
			}
		})
	}
	inCode := map[string][]string{}
	for _, e := range doomed {
		block := addrs.WithoutKeys(e.Address)
		if _, known := inCode[block]; !known {
			inCode[block] = a.graph.referrers(block)
		}
		listed := map[string]bool{}
		for _, address := range e.ReferredBy {
			listed[addrs.WithoutKeys(address)] = true
		}
		for _, address := range inCode[block] {
			if len(e.ReferredBy) == maxReferrers || e.Deposed != "" {
				break
			}
			if !listed[address] {
				e.ReferredBy = append(e.ReferredBy, address)
			}
		}
		slices.Sort(e.ReferredBy)
		e.ReferredBy = slices.Compact(e.ReferredBy)
	}
}

// identifiersOf returns the texts by which others refer to a resource. A part, such as a
// bucket's policy, has no ARN and borrows its parent's ID, so it has none.
func identifiersOf(v tfstate.Value) []string {
	id, arn := v.Get("id").Text(), v.Get("arn").Text()
	switch {
	case arn != "" && id != "":
		return []string{id, arn}
	case arn != "":
		return []string{arn}
	case generatedID.MatchString(id) && strings.Count(v.JSON(), `"`+id+`"`) == 1:
		return []string{id}
	}
	return nil
}

// mentions yields the words of a resource's values, also within policies, and each ARN's parents.
func mentions(v tfstate.Value, yield func(string)) {
	for name, value := range v.Fields() {
		if ownFields[name] || (!value.IsString() && !value.IsList() && !value.IsObject()) {
			continue
		}
		for word := range strings.FieldsFuncSeq(value.JSON(), func(r rune) bool { return r == '"' || r == '\\' || r == ' ' || r == ',' }) {
			yield(word)
			for strings.HasPrefix(word, "arn:") {
				word = word[:strings.LastIndexAny(word, "/:")]
				yield(word)
			}
		}
	}
}
