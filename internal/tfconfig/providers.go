package tfconfig

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	regionPattern = regexp.MustCompile(`^[a-z]{2,4}(-[a-z]+)+-\d+$`)
	// signInSettings decide which account a provider configuration reaches.
	signInSettings = []string{"access_key", "allowed_account_ids", "assume_role", "assume_role_with_web_identity", "profile"}
)

// providers returns a root's AWS provider configurations, sorted by alias.
func (r *Repository) providers(m *module) (providers []Provider) {
	s := newScope(m, r.inputs(m))
	byAlias := map[string][]block{}
	for _, b := range m.find("provider", "aws") {
		alias := text(constant(b.argument("alias")))
		byAlias[alias] = append(byAlias[alias], b)
	}
	for _, alias := range slices.Sorted(maps.Keys(byAlias)) {
		blocks := byAlias[alias]
		provider := Provider{Alias: alias, OtherCredentials: signIn(blocks) != signIn(byAlias[""])}
		if region := text(s.eval(argument(blocks, "region"))); regionPattern.MatchString(region) {
			provider.Region = region
		}
		providers = append(providers, provider)
	}
	return providers
}

// signIn returns the code of a provider's credentials without spaces, for comparison only.
func signIn(blocks []block) string {
	var code []byte
	for _, b := range blocks {
		for _, name := range signInSettings {
			if attribute := b.Body.Attributes[name]; attribute != nil {
				code = append(code, attribute.SrcRange.SliceBytes(b.file.Source)...)
			}
		}
		for _, inner := range b.Body.Blocks {
			if slices.Contains(signInSettings, blockName(inner)) {
				code = append(code, inner.Range().SliceBytes(b.file.Source)...)
			}
		}
	}
	return strings.Join(strings.Fields(string(code)), "")
}
