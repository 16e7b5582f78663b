package tfconfig

import (
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/takeover/takeover/internal/hclfile"
	"github.com/takeover/takeover/internal/textfile"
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

// inputs gives a root's variables the values that they have in a plain terraform plan.
// One that another variable file sets otherwise is unknown, as that file may be the one in use.
func (r *Repository) inputs(m *module) func(string) cty.Value {
	read := sync.OnceValues(func() (loaded, optional []cty.Value) {
		l, _ := r.list(m.dir)
		for _, name := range []string{"terraform.tfvars", "terraform.tfvars.json"} {
			if l.has(name) {
				loaded = append(loaded, r.readVariables(path.Join(m.dir, name)))
			}
		}
		for _, name := range r.filesNear(m.dir, siblingDepth) {
			base, isHere := strings.TrimSuffix(path.Base(name), ".json"), path.Dir(name) == m.dir
			switch {
			case isHere && strings.HasSuffix(base, ".auto.tfvars"):
				loaded = append(loaded, r.readVariables(name))
			case strings.HasSuffix(base, ".tfvars") && (!isHere || base != "terraform.tfvars"):
				optional = append(optional, r.readVariables(name))
			}
		}
		return loaded, optional
	})
	return func(name string) cty.Value {
		value := cty.DynamicVal
		if expr := argument(m.find("variable", name), "default"); expr != nil {
			value = constant(expr)
		}
		loaded, optional := read()
		for _, file := range loaded {
			if set := field(file, name); !set.IsNull() {
				value = set
			}
		}
		for _, file := range optional {
			if set := field(file, name); !set.IsNull() && !set.RawEquals(value) {
				return cty.DynamicVal
			}
		}
		return value
	}
}

// readVariables returns a variable file as an object, which is unknown if the file cannot be read.
func (r *Repository) readVariables(name string) cty.Value {
	if path.Ext(name) != ".json" {
		file := r.readHCL(name)
		if file.Broken() {
			return cty.DynamicVal
		}
		return newScope(&module{}, nil).object(file.Body)
	}
	var decoded ctyjson.SimpleJSONValue
	data, err := textfile.Read(r.abs(name), hclfile.MaxSize)
	if err != nil || json.Unmarshal(data, &decoded) != nil { // Package json refuses deep nesting first.
		return cty.DynamicVal
	}
	return decoded.Value
}
