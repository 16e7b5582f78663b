package source

import (
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/takeover/takeover/internal/check/policy"
)

// toCty returns a scalar or a list of them, if it is wholly known.
func (v *value) toCty() (cty.Value, bool) {
	text, ok := v.known()
	switch {
	case v.kind == policy.List && v.hasKnownMembers() && !v.isSet:
		items := make([]cty.Value, len(v.items))
		for i, item := range v.items {
			items[i], ok = item.toCty()
			if !ok {
				return cty.NilVal, false
			}
		}
		return cty.TupleVal(items), true
	case !ok:
		return cty.NilVal, false
	case v.kind == policy.Bool:
		return cty.BoolVal(text == "true"), true
	case v.kind == policy.Number:
		n, err := strconv.ParseInt(text, 10, 64)
		return cty.NumberIntVal(n), err == nil
	}
	return cty.StringVal(text), true
}

func fromCty(c cty.Value, at policy.Place) *value {
	switch {
	case !c.IsKnown():
	case c.IsNull():
		return &value{kind: policy.Null, at: at}
	case c.Type() == cty.String:
		return word(c.AsString(), at)
	case c.Type() == cty.Bool:
		return scalar(policy.Bool, strconv.FormatBool(c.True()), at)
	case c.Type() == cty.Number:
		if exponent := c.AsBigFloat().MantExp(nil); max(exponent, -exponent) < 64 {
			return scalar(policy.Number, c.AsBigFloat().Text('f', -1), at)
		}
	case c.Type().IsListType() || c.Type().IsTupleType():
		v := &value{kind: policy.List, at: at}
		for _, item := range c.AsValueSlice() {
			v.items = append(v.items, fromCty(item, at))
		}
		return v.sized()
	}
	return &value{at: at}
}
