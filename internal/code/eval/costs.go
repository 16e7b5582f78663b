package eval

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// tooManySteps is a cost that no budget covers.
const tooManySteps = 1 << 30

// product multiplies costs, and stops at tooManySteps.
func product(a, b int) int {
	if a != 0 && b > tooManySteps/a {
		return tooManySteps
	}
	return a * b
}

// textAt returns "" for an argument that is absent, or not a known string.
func textAt(args []cty.Value, i int) string {
	if i >= len(args) {
		return ""
	}
	return stringOf(args[i])
}

// unifying is the cost of finding one type for the parts of the arguments.
func unifying(_ []cty.Value, total size) int { return product(total.parts/pairsPerStep, total.parts) }

// concatCost is nothing for tuples, whose elements keep their types.
func concatCost(args []cty.Value, total size) int {
	if slices.ContainsFunc(args, func(arg cty.Value) bool { return !arg.Type().IsListType() }) {
		return 0
	}
	return unifying(args, total)
}

// distinctCost is that of comparing each pair of elements.
func distinctCost(_ []cty.Value, total size) int {
	return product(total.parts, total.bytes/bytesPerStep)
}

func joinCost(args []cty.Value, total size) int {
	return unifying(args, total) + product(len(textAt(args, 0)), total.parts)/bytesPerStep
}

func splitCost(args []cty.Value, _ size) int {
	return strings.Count(textAt(args, 1), textAt(args, 0)) * PartSize / bytesPerStep
}

// rangeCost is that of the longest range, since cty refuses more than 1,024 numbers.
func rangeCost([]cty.Value, size) int { return 1024 }

func productCost(args []cty.Value, total size) int {
	tuples := 1
	for _, arg := range args {
		arg, _ = arg.Unmark()
		if arg.IsKnown() && !arg.IsNull() && arg.CanIterateElements() {
			tuples = product(tuples, arg.LengthInt())
		}
	}
	// A set hashes and sorts each tuple, which holds an element of each argument.
	each := stepsPerCall * (len(args) + total.bytes/total.parts/PartSize)
	return max(unifying(args, total), product(tuples, each))
}

var formatVerb = regexp.MustCompile(`%[^a-zA-Z%]*[a-zA-Z%]`)

// formatCost takes it that each verb writes the largest argument, and its whole width.
func formatCost(args []cty.Value, _ size) (steps int) {
	largest, hugeNumber := 0, false
	for _, arg := range args[min(1, len(args)):] {
		var s size
		s.add(arg, 0)
		largest, hugeNumber = max(largest, s.bytes), hugeNumber || isHugeNumber(arg)
	}
	for _, verb := range formatVerb.FindAllString(textAt(args, 0), -1) {
		if hugeNumber && !strings.ContainsAny(verb, "sqv") && verb != "%%" {
			return tooManySteps
		}
		steps += stepsPerCall + largest/bytesPerStep
		for _, number := range strings.FieldsFunc(verb, func(r rune) bool { return r < '0' || r > '9' }) {
			width, _ := strconv.Atoi(number) // One that is out of range gives the largest int.
			steps += min(width, maxSteps)
		}
		if steps > maxSteps {
			return tooManySteps
		}
	}
	return steps
}

func regexCost(args []cty.Value, _ size) int { return searchCost(textAt(args, 0), textAt(args, 1)) }

func replaceCost(args []cty.Value, _ size) int {
	if pattern, ok := patternOf(textAt(args, 1)); ok {
		return searchCost(pattern, textAt(args, 0))
	}
	return 0
}

// searchCost takes it that each byte of a text meets each instruction of a pattern.
func searchCost(pattern, text string) int {
	const maxPattern = 4 << 10
	if len(pattern) > maxPattern {
		return tooManySteps
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return 0
	}
	return product(instructions(parsed), len(text)+stepsPerNode)
}

// instructions estimates the length of a compiled pattern, in which repeats are written out.
func instructions(pattern *syntax.Regexp) int {
	count := 1
	if pattern.Op == syntax.OpLiteral {
		count = len(pattern.Rune)
	}
	for _, sub := range pattern.Sub {
		count += instructions(sub)
	}
	return product(count, max(1, pattern.Min, pattern.Max))
}
