package secrets

import (
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/plan/tfplan"
	"github.com/takeover/takeover/internal/state/tfstate"
)

// AddPlan adds the secrets of a plan's resources on every side, and of its data sources, variables and outputs.
func (m *Masker) AddPlan(plan *tfplan.Plan) {
	p := planSearch{masker: m, searched: map[[2]string]bool{}}
	for _, change := range slices.Concat(plan.Changes, plan.Drift) {
		p.object(change.Object, change.Before, change.BeforeSensitive)
		p.object(change.Object, change.After, change.AfterSensitive)
	}
	for _, object := range slices.Concat(plan.Prior, plan.Data) {
		p.object(object, object.Values, object.Sensitive)
	}
	declared := map[string]bool{}
	for name, variable := range plan.Configuration.Get("variables").Fields() {
		declared[name] = variable.Get("sensitive").Bool()
	}
	for name, variable := range plan.Variables.Fields() {
		p.named(name, variable.Get("value"), false)
		if !declared[name] {
			continue
		}
		// A sensitive variable is a secret whatever its name and form.
		for _, text := range markedTexts(nil, variable.Get("value"), tfstate.ValueOf("true"), 0) {
			p.named("password", tfstate.ValueOf(Quote(text)), true)
		}
	}
	for name, output := range plan.Outputs.Fields() {
		for _, side := range []string{"before", "after"} {
			if output.Get(side).IsString() && output.Get(side+"_sensitive").Bool() {
				p.named(name, output.Get(side), true)
			}
		}
	}
	m.add(p.instances, p.addresses)
}

// planSearch gathers what there is to search in a plan.
type planSearch struct {
	masker    *Masker
	instances []tfstate.Instance
	addresses []string
	// searched holds addresses with their values, since most sides of a resource are the same.
	searched map[[2]string]bool
}

func (p *planSearch) object(o tfplan.Object, values, mirror tfstate.Value) {
	side := [2]string{o.Address, values.JSON()}
	if values.IsNull() || p.searched[side] && !strings.Contains(mirror.JSON(), "true") {
		return
	}
	p.searched[side] = true
	instance := tfstate.Instance{Type: o.Type, Attributes: values}
	texts := markedTexts(nil, values, mirror, 0)
	if len(texts) > 0 {
		instance.Sensitive = tfplan.Marked(mirror)
	}
	if mirror.Bool() { // The search takes marks on attributes only.
		for name := range values.Fields() {
			instance.Sensitive = append(instance.Sensitive, tfstate.Path{name})
		}
	}
	p.instances, p.addresses = append(p.instances, instance), append(p.addresses, o.Address)
	for _, text := range texts {
		p.masker.marked.add(text)
		if o.Address != "" {
			own := p.masker.resource(o.Address)
			own.marked = append(own.marked, Hide(text))
		}
	}
}

// named adds a variable or an output.
func (p *planSearch) named(name string, value tfstate.Value, sensitive bool) {
	if value.IsNull() {
		return
	}
	key, mirror := Quote(name), tfstate.Value{}
	if sensitive {
		mirror = tfstate.ValueOf("{" + key + ":true}")
	}
	p.object(tfplan.Object{}, tfstate.ValueOf("{"+key+":"+value.JSON()+"}"), mirror)
}

// markedTexts appends the strings of a value that its mirror marks.
func markedTexts(all []string, v, mirror tfstate.Value, depth int) []string {
	if depth > MaxDepth || !strings.Contains(mirror.JSON(), "true") {
		return all
	}
	if !mirror.Bool() {
		for name, field := range mirror.Fields() {
			if strings.Contains(field.JSON(), "true") {
				all = markedTexts(all, v.Get(name), field, depth+1)
			}
		}
		mirrors, elements := mirror.List(), v.List()
		for i := range min(len(mirrors), len(elements)) {
			all = markedTexts(all, elements[i], mirrors[i], depth+1)
		}
		return all
	}
	// A short number is more likely a port than a copy of a secret.
	if text := v.Text(); text != "" && (v.IsString() || len(text) >= shortest) {
		all = append(all, text)
	}
	for _, field := range v.Fields() {
		all = markedTexts(all, field, mirror, depth+1)
	}
	for element := range v.Elements() {
		all = markedTexts(all, element, mirror, depth+1)
	}
	return all
}

// markedValues are the strings that a plan marks sensitive. Many are no secrets, such as a
// parameter that holds a subnet's ID, so [Masker.Redact] leaves them in addresses and commands.
type markedValues struct {
	texts map[string]bool
	// lengths are those of the texts that start with the same bytes.
	lengths map[string][]int
}

func newMarkedValues() *markedValues {
	return &markedValues{texts: map[string]bool{}, lengths: map[string][]int{}}
}

func (v *markedValues) add(text string) {
	if len(text) < shortest {
		return
	}
	v.texts[text] = true
	if start := text[:shortest]; !slices.Contains(v.lengths[start], len(text)) {
		v.lengths[start] = append(v.lengths[start], len(text))
	}
}

// within reports whether a text holds a marked value of some kind.
func (v *markedValues) within(text string, ofKind func(string) bool) bool {
	for i := 0; len(v.texts) > 0 && i+shortest <= len(text); i++ {
		for _, n := range v.lengths[text[i:i+shortest]] {
			if i+n <= len(text) && v.texts[text[i:i+n]] && ofKind(text[i:i+n]) {
				return true
			}
		}
	}
	return false
}

// HoldsMarkedDocument reports whether a text holds JSON that a plan marks sensitive as a whole.
func (m *Masker) HoldsMarkedDocument(text string) bool {
	return m.marked.within(text, func(found string) bool { return found[0] == '{' || found[0] == '[' })
}

// HoldsMarked reports whether a text holds a copy of a value that a plan marks sensitive.
func (p Place) HoldsMarked(text string) bool {
	const shortestOwn = 4
	isCopy := func(marked Hidden) bool {
		return text == marked.Reveal() || len(marked.Reveal()) >= shortestOwn && strings.Contains(text, marked.Reveal())
	}
	return p.own != nil && slices.ContainsFunc(p.own.marked, isCopy) ||
		p.masker.marked.within(text, func(string) bool { return true })
}
