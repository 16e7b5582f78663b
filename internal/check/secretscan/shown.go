package secretscan

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/secrets"
	"github.com/takeover/takeover/internal/state/tfstate"
)

// visibleInNames returns the weak secrets that are part of a name which the checkout shows. A mask in
// that name would tell a reader who knows the name which part is a password, so they are not masked.
func (e *evidence) visibleInNames(repo *tfconfig.Repository, states []tfstate.Stored) map[secrets.Hidden]bool {
	shown := map[secrets.Hidden]bool{}
	var weak []secrets.Hidden
	for value, s := range e.byValue {
		// Plain words that only a loose rule found are as likely to be the name of something that the checkout lacks.
		if text := value.Reveal(); !s.strict && secrets.IsPlainName(text) {
			shown[value] = true
		} else if secrets.CouldBeName(text) && secrets.IsDistinctive(text) {
			weak = append(weak, value)
		}
	}
	if len(weak) == 0 {
		return shown
	}
	wanted := secrets.NewMatcher(slices.Values(weak))
	for _, name := range namesOf(repo, states) {
		for _, match := range wanted.Matches(name) {
			if strings.EqualFold(match.Text, match.Of.Reveal()) {
				shown[match.Of] = true
			}
		}
	}
	return shown
}

// setMasks gives a verdict the mask of every secret but those that are shown anyway, and the mask of these alone.
func (e *evidence) setMasks(v *Verdict, shown map[secrets.Hidden]bool) {
	all := slices.Collect(maps.Keys(e.byValue))
	inNames := slices.DeleteFunc(slices.Clone(all), func(value secrets.Hidden) bool { return !shown[value] || !e.byValue[value].strict })
	v.redact = secrets.NewMatcher(slices.Values(slices.DeleteFunc(all, func(value secrets.Hidden) bool { return shown[value] }))).Redact
	if len(inNames) > 0 {
		v.maskNames = secrets.NewMatcher(slices.Values(inNames)).MaskKnown
	}
	v.isName = func(value string) bool { return shown[secrets.Hide(value)] }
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

// namesIn returns the labels and keys in code, and the strings under each argument, key or variable that gives a name.
func namesIn(body *hclsyntax.Body) (names []string) {
	addStrings := func(under hclsyntax.Node) {
		_ = hclsyntax.VisitAll(under, func(node hclsyntax.Node) hcl.Diagnostics {
			if literal, ok := node.(*hclsyntax.LiteralValueExpr); ok && literal.Val.Type() == cty.String {
				// A URL or a sentence is no name, and may hold the password as a password.
				if text, _ := literalText(literal); secrets.HasOnlyNameCharacters(text) {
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
			if node.Type == "variable" && len(node.Labels) == 1 && secrets.GivesName(node.Labels[0]) {
				addStrings(node)
			}
		case *hclsyntax.Attribute:
			if secrets.GivesName(node.Name) {
				addStrings(node)
			}
		case *hclsyntax.ObjectConsExpr:
			for _, item := range node.Items {
				key := keyOf(item.KeyExpr)
				if names = append(names, key); secrets.GivesName(key) {
					addStrings(item.ValueExpr)
				}
			}
		}
		return nil
	})
	return names
}

// Redact replaces each secret that was found, in any state or commit and
// whatever Input.Include says, by "(secret)". It leaves values so short or
// common that masking them would garble ordinary names, and weak ones that the
// checkout shows in a name. It is safe for concurrent use.
func (v Verdict) Redact(text string) string {
	if v.redact == nil {
		return text
	}
	return v.redact(text)
}

// Masker returns a masker that starts with the verdict's secrets.
func (v Verdict) Masker() *secrets.Masker {
	return secrets.NewMasker(v.Redact).LeavingNames(v.IsName)
}
