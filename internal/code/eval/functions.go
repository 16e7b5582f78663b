package eval

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// entry is a function and its price.
type entry struct {
	body Function
	// cost returns the steps of a call, if they can be more than the size of its arguments.
	cost func(args []cty.Value, total size) int
	// shallow means that the function does not go through a collection that is its first argument.
	shallow bool
}

// functions are pure, and mean what they do in Terraform. [call.attempt] has try and can.
var functions = map[string]entry{
	"basename":     {body: onStrings(1, basename)},
	"chomp":        {body: from(stdlib.ChompFunc)},
	"coalesce":     {body: coalesce, cost: unifying},
	"coalescelist": {body: from(stdlib.CoalesceListFunc)},
	"compact":      {body: from(stdlib.CompactFunc), cost: unifying},
	"concat":       {body: from(stdlib.ConcatFunc), cost: concatCost},
	"contains":     {body: from(stdlib.ContainsFunc)},
	"dirname":      {body: onStrings(1, dirname)},
	"distinct":     {body: from(stdlib.DistinctFunc), cost: distinctCost},
	"element":      {body: from(stdlib.ElementFunc)},
	"endswith":     {body: onStrings(2, test(strings.HasSuffix))},
	"flatten":      {body: from(stdlib.FlattenFunc)},
	"format":       {body: from(stdlib.FormatFunc), cost: formatCost},
	"join":         {body: from(stdlib.JoinFunc), cost: joinCost},
	"jsondecode":   {body: onStrings(1, jsondecode)},
	"jsonencode":   {body: from(stdlib.JSONEncodeFunc)},
	"keys":         {body: from(stdlib.KeysFunc)},
	"length":       {body: length, shallow: true},
	"lookup":       {body: lookup, shallow: true},
	"lower":        {body: from(stdlib.LowerFunc)},
	"merge":        {body: from(stdlib.MergeFunc)},
	"range":        {body: from(stdlib.RangeFunc), cost: rangeCost},
	"regex":        {body: from(stdlib.RegexFunc), cost: regexCost},
	"regexall":     {body: from(stdlib.RegexAllFunc), cost: regexCost},
	"replace":      {body: onStrings(3, replace), cost: replaceCost},
	"reverse":      {body: from(stdlib.ReverseListFunc)},
	"setproduct":   {body: from(stdlib.SetProductFunc), cost: productCost},
	"slice":        {body: from(stdlib.SliceFunc)},
	"sort":         {body: from(stdlib.SortFunc), cost: unifying},
	"split":        {body: from(stdlib.SplitFunc), cost: splitCost},
	"startswith":   {body: onStrings(2, test(strings.HasPrefix))},
	"strcontains":  {body: onStrings(2, test(strings.Contains))},
	"substr":       {body: from(stdlib.SubstrFunc)},
	"title":        {body: from(stdlib.TitleFunc)},
	"tobool":       {body: to(cty.Bool)},
	"tolist":       {body: to(cty.List(cty.DynamicPseudoType)), cost: unifying},
	"tomap":        {body: to(cty.Map(cty.DynamicPseudoType)), cost: unifying},
	"tonumber":     {body: to(cty.Number)},
	"toset":        {body: to(cty.Set(cty.DynamicPseudoType)), cost: unifying},
	"tostring":     {body: to(cty.String)},
	"trim":         {body: from(stdlib.TrimFunc)},
	"trimprefix":   {body: from(stdlib.TrimPrefixFunc)},
	"trimspace":    {body: from(stdlib.TrimSpaceFunc)},
	"trimsuffix":   {body: from(stdlib.TrimSuffixFunc)},
	"upper":        {body: from(stdlib.UpperFunc)},
	"values":       {body: from(stdlib.ValuesFunc)},
	"yamldecode":   {body: onStrings(1, yamldecode)},
	"zipmap":       {body: from(stdlib.ZipmapFunc), cost: unifying},
}

// from returns a function of cty's, with the conversion of arguments that HCL does.
func from(f function.Function) Function {
	params, rest := f.Params(), f.VarParam()
	return func(args []cty.Value) (_ cty.Value, err error) {
		args = slices.Clone(args)
		for i := range args {
			param := rest
			if i < len(params) {
				param = &params[i]
			}
			if param == nil {
				return cty.NilVal, ErrInvalid
			}
			if args[i], err = converted(args[i], param.Type); err != nil {
				return cty.NilVal, err
			}
		}
		return f.Call(args)
	}
}

func to(kind cty.Type) Function {
	return func(args []cty.Value) (cty.Value, error) {
		if len(args) != 1 {
			return cty.NilVal, ErrInvalid
		}
		return converted(args[0], kind)
	}
}

// onStrings returns a function of some strings, which are known by the time that it runs.
func onStrings(count int, body func([]string) (cty.Value, error)) Function {
	return func(args []cty.Value) (cty.Value, error) {
		if len(args) != count {
			return cty.NilVal, ErrInvalid
		}
		texts := make([]string, count)
		for i, arg := range args {
			arg, err := convert.Convert(arg, cty.String)
			if err != nil || arg.IsNull() {
				return cty.NilVal, ErrInvalid
			}
			if !arg.IsKnown() {
				return cty.DynamicVal, nil
			}
			texts[i] = stringOf(arg)
		}
		value, err := body(texts)
		if err != nil {
			return cty.NilVal, err
		}
		return value.WithSameMarks(args...), nil
	}
}

func test(holds func(text, part string) bool) func([]string) (cty.Value, error) {
	return func(s []string) (cty.Value, error) { return cty.BoolVal(holds(s[0], s[1])), nil }
}

func basename(s []string) (cty.Value, error) { return cty.StringVal(filepath.Base(s[0])), nil }

func dirname(s []string) (cty.Value, error) {
	return cty.StringVal(filepath.ToSlash(filepath.Dir(s[0]))), nil
}

// coalesce skips empty strings, as Terraform's does and cty's does not.
func coalesce(args []cty.Value) (cty.Value, error) {
	kinds := make([]cty.Type, len(args))
	for i, arg := range args {
		kinds[i] = arg.Type()
	}
	kind, _ := convert.UnifyUnsafe(kinds)
	if kind == cty.NilType {
		return cty.NilVal, ErrInvalid
	}
	for i, arg := range args {
		switch {
		case !arg.IsKnown():
			return cty.DynamicVal, nil
		case !arg.IsNull() && (arg.Type() != cty.String || stringOf(arg) != ""):
			return converted(arg.WithSameMarks(args[:i]...), kind)
		}
	}
	return cty.NilVal, ErrInvalid
}

// length also counts the characters of a string and the attributes of an object, as Terraform's does.
func length(args []cty.Value) (cty.Value, error) {
	if len(args) != 1 || args[0].IsNull() {
		return cty.NilVal, ErrInvalid
	}
	value, marks := args[0].Unmark()
	switch {
	case !value.IsKnown():
		return cty.UnknownVal(cty.Number).WithMarks(marks), nil
	case value.Type() == cty.String:
		return stdlib.Strlen(args[0])
	case !value.CanIterateElements():
		return cty.NilVal, ErrInvalid
	}
	return value.Length().WithMarks(marks), nil
}

// lookup takes no default or a null one, as Terraform's does and cty's does not.
func lookup(args []cty.Value) (cty.Value, error) {
	if len(args) < 2 || len(args) > 3 || args[0].IsNull() {
		return cty.NilVal, ErrInvalid
	}
	key, err := convert.Convert(args[1], cty.String)
	if err != nil || key.IsNull() {
		return cty.NilVal, ErrInvalid
	}
	collection, _ := args[0].Unmark()
	found, name := cty.DynamicVal, stringOf(key)
	switch kind := collection.Type(); {
	case !collection.IsKnown() || !key.IsKnown():
	case kind.IsObjectType() && kind.HasAttribute(name):
		found = collection.GetAttr(name)
	case kind.IsMapType() && collection.HasIndex(cty.StringVal(name)).True():
		found = collection.Index(cty.StringVal(name))
	case len(args) == 2 || !kind.IsObjectType() && !kind.IsMapType():
		return cty.NilVal, ErrInvalid
	case kind.IsMapType() && kind.ElementType().IsPrimitiveType():
		if found, err = converted(args[2], kind.ElementType()); err != nil {
			return cty.NilVal, err
		}
	default:
		found = args[2]
	}
	return found.WithSameMarks(args[0], key), nil
}

// patternOf returns the regular expression that replace is given between slashes.
func patternOf(search string) (string, bool) {
	if len(search) < 2 || search[0] != '/' || search[len(search)-1] != '/' {
		return "", false
	}
	return search[1 : len(search)-1], true
}

func replace(s []string) (cty.Value, error) {
	text, search, with := s[0], s[1], s[2]
	pattern, isPattern := patternOf(search)
	if !isPattern {
		if strings.Count(text, search) > MaxSize/max(len(with), 1) {
			return cty.NilVal, ErrTooLarge
		}
		return cty.StringVal(strings.ReplaceAll(text, search, with)), nil
	}
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return cty.NilVal, ErrInvalid
	}
	// Each $ in the replacement can copy its match, and the matches together are at most the text.
	matches := len(compiled.FindAllStringIndex(text, -1))
	if matches > MaxSize/max(len(with), 1) || strings.Count(with, "$") > 8*MaxSize/max(len(text), 1) {
		return cty.NilVal, ErrTooLarge
	}
	return cty.StringVal(compiled.ReplaceAllString(text, with)), nil
}
