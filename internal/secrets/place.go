package secrets

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/takeover/takeover/internal/state/tfstate"
)

// Decoded starts the masked form of a value that was base64, and is shown as the text that it holds.
const Decoded = "(base64) "

// Place is where a value stands in a resource, which decides how much of it is shown.
type Place struct {
	masker *Masker
	own    *resourceSecrets
	// attribute is the top-level one, and name the nearest name above the value.
	attribute, name string
	kind            placeKind
	// secretByName means that a name or a flag says that the value is secret. collection extends that to all below.
	secretByName, collection bool
}

type placeKind int

const (
	// structured places hold what the provider's schema describes, such as an ID.
	structured placeKind = iota
	// freeForm places hold whatever people put there.
	freeForm
	// public places hold what is made to be read: tags, DNS records and policies.
	public
)

var (
	freeFormName = regexp.MustCompile(`(?:^|_)(?:environment|env|variables?|vars|user_?data(?:_base64)?|param(?:eter)?s?|` +
		`container_(?:definitions|overrides)|properties|headers?|connection_string|dsn|urls?|uris?|endpoints?|` +
		`description|comment|notes|commands?|entry_?point|arg(?:ument)?s|input|payload|script|content(?:_base64)?|body|` +
		`templates?|buildspec|definition|values?|data|code|settings?|overrides|search_string|query_string|` +
		`configuration_(?:options|values)|configurations(?:_json)?|attributes|metadata|extra_\w+)$`)
	publicName = regexp.MustCompile(`^(?:tags?|tags_all|records|dimensions|resource_record_value|saml_metadata_document)$|` +
		`(?:^|_)(?:tags|policy|policies|policy_document|public_key|certificate(?:_body|_chain|_pem|_authority)?)$`)
	// sharedSecretCondition is a policy's condition on a header, with which a bucket knows its CDN.
	sharedSecretCondition = regexp.MustCompile(`^(?i:aws:(?:Referer|UserAgent))$`)
	proseName             = regexp.MustCompile(`(?i)(?:description|comment|notes?|message)$`)
	// urlWithMore has a user, a path or a query.
	urlWithMore = regexp.MustCompile(`://[^/\s]*[/?@;].`)
)

// Resource returns the place of a resource's attributes. The address is that of [Masker.AddPlan] or [Masker.AddState].
func (m *Masker) Resource(address string) Place { return Place{masker: m, own: m.resources[address]} }

// ShowingValues returns the same place for --show-values.
func (p Place) ShowingValues() Place {
	p.masker = p.masker.ShowingValues()
	return p
}

// Field returns the place of a field. objects are the versions of what holds it, in which another field may name it.
func (p Place) Field(name string, objects ...tfstate.Value) Place {
	wasFreeForm := p.kind == freeForm
	switch {
	case sharedSecretCondition.MatchString(name):
		p.kind = freeForm
	case p.kind != structured:
	case publicName.MatchString(name):
		p.kind = public
	// A schema's names are in lower case, so any other is the key of a map.
	case freeFormName.MatchString(name), name != strings.ToLower(name):
		p.kind = freeForm
	}
	if p.attribute == "" {
		p.attribute = name
	}
	if !valueField.MatchString(name) {
		p.name = name
		if wasFreeForm || name != strings.ToLower(name) {
			p.secretByName = isSecretName(name) || p.collection && !describesSecret(name)
			p.collection = p.secretByName && (p.collection || isCollection(name))
		}
		return p
	}
	for _, object := range objects {
		label := labelOf(object)
		// CodeBuild's value is the name of a secret when its type says where that is kept.
		if source := object.Get("type").Text(); source == "PARAMETER_STORE" || source == "SECRETS_MANAGER" {
			p.name, p.secretByName = "name", false
		} else if label != "" {
			p.name, p.secretByName = label, p.secretByName || isSecretName(label)
		}
	}
	return p
}

var valueField = regexp.MustCompile(`^(?i:(?:parameter_?|header_?|insecure_)?values?)$`)

// labelOf returns the name in {"name": "DB_PASSWORD", "value": …}.
func labelOf(object tfstate.Value) string {
	for key, field := range object.Fields() {
		switch strings.ToLower(strings.ReplaceAll(key, "_", "")) {
		case "name", "key", "parameterkey", "parametername", "headername", "httpheadername":
			return field.Text()
		}
	}
	return ""
}

// Element returns the place of a list's element. In a command line, a flag can say that the next argument is secret.
func (p Place) Element(list []tfstate.Value, index int) Place {
	if p.kind != freeForm || p.secretByName || index < 1 || !strings.HasPrefix(list[index-1].Text(), "-") {
		return p
	}
	flag := list[index-1].Text()
	if !strings.ContainsAny(flag, "= ") {
		p.name = flag
		command := list[0].Text() + " " + flag + " sample"
		isFlag := strings.HasPrefix(list[index].Text(), "--")
		p.secretByName = !isFlag && !strings.HasSuffix(freeText{Masker: p.masker}.mask(command), " sample")
	}
	return p
}

func (p Place) attributeSecrets() []attributeSecret {
	if p.own == nil {
		return nil
	}
	return p.own.byAttribute[p.attribute]
}

// HasSecret reports whether a secret was found anywhere in the place's top-level attribute.
func (p Place) HasSecret() bool { return len(p.attributeSecrets()) > 0 }

// Taints reports whether a text from this place may give away a secret that was found, however weak the secret.
func (p Place) Taints(text string) bool {
	return slices.ContainsFunc(p.attributeSecrets(), func(secret attributeSecret) bool {
		return strings.Contains(text, secret.value.Reveal()) || secret.mayBeEncodedIn(text)
	}) || p.masker.Redact(text) != text
}

// Suspects reports whether a text may be a key that is too short to report as a secret.
func (p Place) Suspects(text string) bool { return Suspect(p.name, text) }

func (h attributeSecret) mayBeEncodedIn(text string) bool {
	const enough = 24
	return h.encoded && len(text) >= min(len(h.value.Reveal()), enough)
}

// Mask returns a string or a number from this place with its secrets masked and, if the place
// is free-form, without what is not plainly harmless. It returns the text itself if all of it may be shown.
func (p Place) Mask(text string) string { return p.mask(text, 0) }

func (p Place) mask(text string, layers int) string {
	switch {
	case text == "":
		return text
	case layers > mostLayers:
		return mask
	}
	if trimmed := strings.TrimSpace(text); strings.IndexAny(trimmed, "{[") == 0 && gjson.Valid(trimmed) {
		return p.maskDocument(text, tfstate.ValueOf(trimmed), layers)
	}
	if p.kind == structured && (strings.Contains(text, "\n") || urlWithMore.MatchString(text)) {
		p.kind = freeForm
	}
	if p.kind != freeForm || p.masker.showValues {
		if slices.ContainsFunc(p.attributeSecrets(), func(h attributeSecret) bool { return h.mayBeEncodedIn(text) }) || p.Suspects(text) {
			return mask
		}
		text = p.masker.redactLines(text)
		if !p.masker.showValues {
			text = maskSpans(text, statedPasswords(text))
		}
		return p.maskAttributeSecrets(text)
	}
	if p.secretByName && !isReferenceOrSwitch(text) {
		return mask
	}
	if plain, ok := decodedScript(text); ok {
		if masked := p.mask(plain, layers+1); masked != plain {
			return Decoded + masked
		}
		return p.masker.Redact(text)
	}
	free := freeText{Masker: p.masker, name: p.name}
	if proseName.MatchString(p.name) {
		free.syntax = prose
	}
	return p.maskAttributeSecrets(free.mask(text))
}

// maskAttributeSecrets masks each line that still holds a secret of the attribute. Masking only
// the word would point at a weak secret, since the words around it tell which it is.
func (p Place) maskAttributeSecrets(text string) string {
	for _, secret := range p.attributeSecrets() {
		value := secret.value.Reveal()
		if !strings.Contains(text, value) {
			continue
		}
		if strings.Contains(value, "\n") {
			return mask
		}
		text = mapLines(text, func(line string) string {
			if strings.Contains(strings.ReplaceAll(line, mask, "\x00"), value) {
				return maskLine(line)
			}
			return line
		})
	}
	return text
}

// maskDocument masks the JSON that a text holds, value by value.
func (p Place) maskDocument(text string, document tfstate.Value, layers int) string {
	if slices.ContainsFunc(p.attributeSecrets(), func(h attributeSecret) bool { return h.value.Reveal() == strings.TrimSpace(text) }) {
		return mask
	}
	changed := false
	masked := p.Document(document).Replace(document, func(at Place, text string, isKey bool) string {
		shown := text
		if !isKey {
			shown = at.mask(text, layers+1)
		} else if at.masker.Redact(text) != text {
			shown = mask
		}
		changed = changed || shown != text
		return shown
	})
	// Replace masks by itself what nests too deep.
	if changed || strings.Count(masked, mask) > strings.Count(text, mask) {
		return masked
	}
	return p.masker.Redact(text)
}

// Document returns the place of the JSON that a string in this place holds, given its versions.
func (p Place) Document(versions ...tfstate.Value) Place {
	isPolicy := func(content tfstate.Value) bool { return !content.Get("Statement").IsNull() }
	if p.kind == public || slices.ContainsFunc(versions, isPolicy) {
		p.kind = public
	} else {
		p.kind = freeForm
	}
	return p
}

// Replace spells a value from this place as JSON, with each key, string and number as replace returns it.
func (p Place) Replace(value tfstate.Value, replace func(at Place, text string, isKey bool) string) string {
	return p.replace(value, replace, 0)
}

func (p Place) replace(value tfstate.Value, replace func(Place, string, bool) string, depth int) string {
	var parts []string
	switch {
	case depth > MaxDepth:
		return Quote(mask)
	case value.IsObject():
		for key, field := range value.Fields() {
			parts = append(parts, Quote(replace(p, key, true))+":"+p.Field(key, value).replace(field, replace, depth+1))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case value.IsList():
		list := value.List()
		for i, element := range list {
			parts = append(parts, p.Element(list, i).replace(element, replace, depth+1))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case value.IsNull():
		return "null"
	}
	if shown := replace(p, value.Text(), false); shown != value.Text() {
		return Quote(shown)
	}
	return value.JSON()
}

// Quote spells a text as a JSON string, with no escapes for HTML.
func Quote(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return `"` + text + `"`
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}
