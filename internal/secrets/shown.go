package secrets

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/state/tfstate"
)

var nameCharacters = regexp.MustCompile(`^[\w./-]+$`)

// couldBeName is true for a weak value, which a person may also have given to a directory or a bucket.
func couldBeName(text string) bool {
	return nameCharacters.MatchString(text) && !isRandom(text) && byFormat(text) == nil
}

// shownAnyway returns the weak secrets that are part of a name which the checkout shows. A mask in
// that name would tell a reader who knows the name which part is a password, so they are not masked.
func (e *evidence) shownAnyway(repo *tfconfig.Repository, states []tfstate.Stored) map[hidden]bool {
	shown := map[hidden]bool{}
	var weak []hidden
	for value, s := range e.secrets {
		// Plain words that only a loose rule found are as likely to be the name of something that the checkout lacks.
		if text := value.reveal(); !s.firm && words.MatchString(text) && couldBeName(text) {
			shown[value] = true
		} else if couldBeName(text) && isDistinctive(text) {
			weak = append(weak, value)
		}
	}
	if len(weak) == 0 {
		return shown
	}
	wanted := newMatcher(slices.Values(weak))
	for _, name := range namesOf(repo, states) {
		for _, match := range wanted.matches(name) {
			if strings.EqualFold(match.text, match.of.reveal()) {
				shown[match.of] = true
			}
		}
	}
	return shown
}

// setMasks gives a verdict the mask of every secret but those that are shown anyway, and the mask of these alone.
func (e *evidence) setMasks(v *Verdict, shown map[hidden]bool) {
	all := slices.Collect(maps.Keys(e.secrets))
	inNames := slices.DeleteFunc(slices.Clone(all), func(value hidden) bool { return !shown[value] || !e.secrets[value].firm })
	v.redact = newMatcher(slices.Values(slices.DeleteFunc(all, func(value hidden) bool { return shown[value] }))).redact
	if len(inNames) > 0 {
		v.maskNames = newMatcher(slices.Values(inNames)).maskKnown
	}
	v.isName = func(value string) bool { return shown[hide(value)] }
}

// IsName reports whether a value is a secret that [Verdict.Redact] leaves, since the checkout shows it in a name.
func (v Verdict) IsName(value string) bool { return v.isName != nil && v.isName(value) }

// MaskNames returns the mask of the secrets that [Verdict.Redact] leaves in names, or nil if there are none. Accept
// blocks may have "(secret)" in those places. It is for matching them only: what it returns must not be shown.
func (v Verdict) MaskNames() func(string) string { return v.maskNames }

// namesOf returns the places of states, and the paths, labels, keys and names in code.
func namesOf(repo *tfconfig.Repository, states []tfstate.Stored) (names []string) {
	for _, state := range states {
		names = append(names, state.Row.Location, state.Row.Root, state.Row.Workspace)
	}
	if repo == nil {
		return names
	}
	for _, root := range repo.Roots {
		names = append(names, repo.Cite(root.Path))
	}
	for _, dir := range repo.Dirs() {
		for _, file := range repo.Sources(dir) {
			names = append(append(names, file.Name), namesIn(file.Body)...)
		}
	}
	return names
}

// naming matches the arguments that give names, beyond those that hintOf takes for settings.
var naming = regexp.MustCompile(`(?:^|_)(?:for_each|tags|labels|profile|table|cluster|service|app|application|` +
	`workspaces?|environments|buckets|users|source|function|queue|topic|family|alias)$`)

func givesName(argument string) bool {
	said := hintOf(argument)
	return said == setting || said < opaque && naming.MatchString(snakeCase(argument))
}

// namesIn returns the labels and keys in code, and the strings under each argument, key or variable that gives a name.
func namesIn(body *hclsyntax.Body) (names []string) {
	addStrings := func(under hclsyntax.Node) {
		_ = hclsyntax.VisitAll(under, func(node hclsyntax.Node) hcl.Diagnostics {
			if literal, ok := node.(*hclsyntax.LiteralValueExpr); ok && literal.Val.Type() == cty.String {
				// A URL or a sentence is no name, and may hold the password as a password.
				if text, _ := written(literal); nameCharacters.MatchString(text) {
					names = append(names, text)
				}
			}
			return nil
		})
	}
	_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.Block:
			names = append(names, node.Labels...)
			if node.Type == "variable" && len(node.Labels) == 1 && givesName(node.Labels[0]) {
				addStrings(node)
			}
		case *hclsyntax.Attribute:
			if givesName(node.Name) {
				addStrings(node)
			}
		case *hclsyntax.ObjectConsExpr:
			for _, item := range node.Items {
				key := keyOf(item.KeyExpr)
				if names = append(names, key); givesName(key) {
					addStrings(item.ValueExpr)
				}
			}
		}
		return nil
	})
	return names
}
