package terragrunt

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/takeover/takeover/internal/text/phrase"
)

// These marks follow a value through every expression that uses it.
type (
	// cause says why a value is unknown.
	cause phrase.Phrase
	// assumption says what a value takes for granted.
	assumption phrase.Phrase
	// fromEnvironment marks what came from the environment.
	fromEnvironment struct{}
)

// locationSettings are the settings in which a value from the environment may be shown.
var locationSettings = []string{"bucket", "key", "workspace_key_prefix", "region", "dynamodb_table", "lock_table"}

// Setting is a value, with what it assumes or why it is unknown.
type Setting struct {
	Value cty.Value
	// Why says why the value is unknown, if it is.
	Why phrase.Phrase
	// Assumed is sorted.
	Assumed []phrase.Phrase
}

func newSetting(name string, marked cty.Value, place Position) Setting {
	value, marks := marked.UnmarkDeep()
	if _, ok := marks[fromEnvironment{}]; ok && value.IsWhollyKnown() && !slices.Contains(locationSettings, name) {
		return Setting{
			Value: cty.DynamicVal, Why: phrase.New("terragrunt.from-environment", "it comes from the environment, at %s", place.String()),
		}
	}
	if value.IsWhollyKnown() {
		return Setting{Value: value, Assumed: texts[assumption](marks)}
	}
	causes := texts[cause](marks)
	if len(causes) == 0 {
		causes = []phrase.Phrase{phrase.New("terragrunt.bad-expression", "the expression at %s cannot be evaluated", place)}
	}
	return Setting{Value: cty.DynamicVal, Why: phrase.Join(causes[:min(len(causes), 3)], phrase.Verbatim("; "))}
}

func texts[T cause | assumption](marks cty.ValueMarks) (found []phrase.Phrase) {
	for mark := range marks {
		if mark, ok := mark.(T); ok {
			found = append(found, phrase.Phrase(mark))
		}
	}
	slices.SortFunc(found, phrase.Compare)
	return found
}

func unknown(why phrase.Phrase) cty.Value { return cty.DynamicVal.Mark(cause(why)) }

// text returns "" for a value that is null, unknown or not a primitive.
func text(value cty.Value) string {
	value, _ = value.UnmarkDeep()
	if value, err := convert.Convert(value, cty.String); err == nil && value.IsKnown() && !value.IsNull() {
		return value.AsString()
	}
	return ""
}

// fields returns the attributes of an object or map, each with the marks of the whole.
func fields(object cty.Value) map[string]cty.Value {
	object, marks := object.Unmark()
	values := map[string]cty.Value{}
	if kind := object.Type(); object.IsKnown() && !object.IsNull() && (kind.IsObjectType() || kind.IsMapType()) {
		for name, value := range object.AsValueMap() {
			values[name] = value.WithMarks(marks)
		}
	}
	return values
}

// attribute is null if the object has no such attribute, and unknown if the object is.
func attribute(object cty.Value, name string) cty.Value {
	if !object.IsKnown() {
		return cty.DynamicVal.WithSameMarks(object)
	}
	if value, ok := fields(object)[name]; ok {
		return value
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// sortedKeys keeps the order of evaluation, and so which value meets a limit, the same on each run.
func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
