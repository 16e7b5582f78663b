package terragrunt

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

var (
	errArguments = errors.New("wrong arguments")
	// hugeWidth finds a verb of format that pads to a thousand characters or more.
	hugeWidth = regexp.MustCompile(`%[^a-zA-Z%]*\d{4}`)
)

// library holds the pure functions that configuration is commonly built with.
var library = map[string]function.Function{
	"basename":   onStrings(1, func(s []string) cty.Value { return cty.StringVal(filepath.Base(s[0])) }),
	"can":        attempt(func(cty.Value) cty.Value { return cty.True }, cty.False),
	"chomp":      stdlib.ChompFunc,
	"dirname":    onStrings(1, func(s []string) cty.Value { return pathValue(filepath.Dir(s[0])) }),
	"endswith":   onStrings(2, func(s []string) cty.Value { return cty.BoolVal(strings.HasSuffix(s[0], s[1])) }),
	"format":     lenient(format),
	"jsondecode": onStrings(1, func(s []string) cty.Value { return decodeJSON([]byte(s[0])) }),
	"coalesce":   lenient(coalesce),
	"length":     lenient(length),
	"regex":      stdlib.RegexFunc,
	"regexall":   stdlib.RegexAllFunc,
	"replace":    onStrings(3, replace),
	"reverse":    stdlib.ReverseListFunc,
	"slice":      stdlib.SliceFunc,
	"sort":       stdlib.SortFunc,
	"startswith": onStrings(2, func(s []string) cty.Value { return cty.BoolVal(strings.HasPrefix(s[0], s[1])) }),
	"substr":     stdlib.SubstrFunc,
	"title":      stdlib.TitleFunc,
	"tobool":     stdlib.MakeToFunc(cty.Bool),
	"trim":       stdlib.TrimFunc,
	"trimprefix": stdlib.TrimPrefixFunc,
	"trimsuffix": stdlib.TrimSuffixFunc,
	"try":        attempt(func(value cty.Value) cty.Value { return value }, cty.NilVal),
	"yamldecode": onStrings(1, func(s []string) cty.Value { return decodeYAML([]byte(s[0])) }),
	"zipmap":     stdlib.ZipmapFunc,
}

// function returns a function by name. One that is not known here gives an unknown value, and is never run.
func (c *call) function(name string, place Place) function.Function {
	if f, ok := library[name]; ok {
		return f
	}
	if f, ok := c.Functions[name]; ok {
		return f
	}
	at := fmt.Sprintf("%s at %s", name, place)
	if impl := c.builtin(name, at); impl != nil {
		return lenient(impl)
	}
	why := unknown(at + " is not evaluated")
	if name == "run_cmd" {
		why = unknown(at + " is never run")
	}
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true, AllowMarked: true},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl:     func([]cty.Value, cty.Type) (cty.Value, error) { return why, nil },
	})
}

type implementation func(args []cty.Value) (cty.Value, error)

// lenient makes a function of any arguments, which are known and unmarked by the time that it runs.
func lenient(impl implementation) function.Function {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true, AllowMarked: true},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			all, marks := cty.TupleVal(args).UnmarkDeep()
			for _, arg := range args {
				if !arg.IsKnown() {
					return cty.DynamicVal.WithMarks(marks), nil
				}
			}
			value, err := impl(all.AsValueSlice())
			if err != nil {
				return cty.NilVal, err
			}
			return value.WithMarks(marks), nil
		},
	})
}

func onStrings(count int, impl func([]string) cty.Value) function.Function {
	return lenient(func(args []cty.Value) (cty.Value, error) {
		var plain []string
		for _, arg := range args {
			if !arg.IsNull() && arg.Type().IsPrimitiveType() {
				plain = append(plain, text(arg))
			}
		}
		if len(plain) != count {
			return cty.NilVal, errArguments
		}
		return impl(plain), nil
	})
}

// attempt makes try and can. Unlike HCL's own, they keep the known fields of an object that has an unknown one.
func attempt(succeeded func(cty.Value) cty.Value, otherwise cty.Value) function.Function {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Type: customdecode.ExpressionClosureType},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			for _, arg := range args {
				switch value, diagnostics := customdecode.ExpressionClosureFromVal(arg).Value(); {
				case diagnostics.HasErrors():
				case !value.IsKnown():
					return cty.DynamicVal.WithSameMarks(value), nil
				default:
					return succeeded(value).WithSameMarks(value), nil
				}
			}
			if otherwise.Type() == cty.NilType {
				return cty.NilVal, errArguments
			}
			return otherwise, nil
		},
	})
}

func format(args []cty.Value) (cty.Value, error) {
	if len(args) > 0 && hugeWidth.MatchString(text(args[0])) {
		return cty.DynamicVal, nil
	}
	return stdlib.FormatFunc.Call(args)
}

// coalesce skips empty strings, as Terraform's does and cty's does not.
func coalesce(args []cty.Value) (cty.Value, error) {
	for _, arg := range args {
		if !arg.IsNull() && !arg.RawEquals(cty.StringVal("")) {
			return arg, nil
		}
	}
	return cty.NilVal, errArguments
}

func length(args []cty.Value) (cty.Value, error) {
	switch {
	case len(args) != 1 || args[0].IsNull():
		return cty.NilVal, errArguments
	case args[0].Type() == cty.String:
		return stdlib.Strlen(args[0])
	case args[0].Type().IsObjectType():
		return cty.NumberIntVal(int64(args[0].LengthInt())), nil
	}
	return stdlib.Length(args[0])
}

// replace takes a pattern between slashes as a regular expression.
func replace(s []string) cty.Value {
	subject, old, with := s[0], s[1], s[2]
	if (len(subject)+1)*len(with) > 16*maxBytes {
		return cty.DynamicVal
	}
	if len(old) < 2 || old[0] != '/' || old[len(old)-1] != '/' {
		return cty.StringVal(strings.ReplaceAll(subject, old, with))
	}
	pattern, err := regexp.Compile(old[1 : len(old)-1])
	if err != nil {
		return cty.DynamicVal
	}
	return cty.StringVal(pattern.ReplaceAllString(subject, with))
}
