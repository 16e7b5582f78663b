package eval

import (
	"regexp"
	"strconv"

	"github.com/zclconf/go-cty/cty"
)

const (
	// MaxSize bounds a value: the bytes of its strings, and [PartSize] for each of its parts.
	MaxSize = 1 << 20
	// PartSize is what each part of a value counts for.
	PartSize = 16
	// MaxChain bounds how many expressions may wait for one another's values.
	MaxChain = 512

	// maxDepth bounds the nesting of a value.
	maxDepth = 256
	// maxDigits bounds a number on both sides of the point. To write one out takes the square of that.
	maxDigits = 308
	maxBits   = 1024
)

// Work is counted in steps, and not in time, so that the same code always gives the same result.
// A step takes about a tenth of a microsecond.
const (
	// freeSteps are what an expression may take, beside the steps for its own length, without touching its budget.
	freeSteps   = 1 << 12
	maxSteps    = 2 << 20
	budgetSteps = 4 << 20

	bytesPerStep = 4
	stepsPerNode = 8
	stepsPerCall = 32
	// stepsPerNumber pays for writing a number out.
	stepsPerNumber = 128
	// pairsPerStep prices the search for a type that fits all elements, in which cty compares each pair.
	pairsPerStep = 8
)

// size adds up a value. It stops soon after MaxSize.
type size struct{ bytes, parts int }

func (s *size) tooLarge() bool { return s.bytes > MaxSize }

func (s *size) addPart(depth int) {
	s.parts++
	s.bytes += PartSize
	if depth > maxDepth {
		s.bytes += MaxSize
	}
}

func (s *size) add(value cty.Value, depth int) {
	value, _ = value.Unmark()
	kind := value.Type()
	if !value.IsKnown() || value.IsNull() || kind.IsCollectionType() && value.LengthInt() == 0 {
		s.addType(kind, depth) // A type can double just as a value does.
		return
	}
	s.addPart(depth)
	switch {
	case kind == cty.String:
		s.bytes += len(value.AsString())
	case kind == cty.Number:
		if exponent := value.AsBigFloat().MantExp(nil); max(exponent, -exponent) > maxBits {
			s.bytes += MaxSize
		}
	case value.CanIterateElements():
		named := kind.IsObjectType() || kind.IsMapType()
		for it := value.ElementIterator(); !s.tooLarge() && it.Next(); {
			key, element := it.Element()
			if named {
				s.bytes += len(key.AsString())
			}
			s.add(element, depth+1)
		}
	}
}

func (s *size) addType(kind cty.Type, depth int) {
	s.addPart(depth)
	switch {
	case s.tooLarge():
	case kind.IsCollectionType():
		s.addType(kind.ElementType(), depth+1)
	case kind.IsTupleType():
		for _, element := range kind.TupleElementTypes() {
			s.addType(element, depth+1)
		}
	case kind.IsObjectType():
		for _, attribute := range kind.AttributeTypes() {
			s.addType(attribute, depth+1)
		}
	}
}

var numberPattern = regexp.MustCompile(`^[+-]?([\d._]+)(?:[eEpP][+-]?([\d_]+))?$`)

// digits estimates the length, written out, of the number that a text spells. It is 0 for any other text.
func digits(text string) int {
	parts := numberPattern.FindStringSubmatch(text)
	if parts == nil {
		return 0
	}
	exponent, err := strconv.ParseInt(parts[2], 10, 31)
	if err != nil && parts[2] != "" {
		exponent = 1 << 30
	}
	return len(parts[1]) + int(exponent)
}

// stringOf returns "" for anything but a known string.
func stringOf(value cty.Value) string {
	value, _ = value.Unmark()
	if value.Type() != cty.String || !value.IsKnown() || value.IsNull() {
		return ""
	}
	return value.AsString()
}

// isHugeNumber reports whether a value is a string that converts to a number past the limit.
func isHugeNumber(value cty.Value) bool { return digits(stringOf(value)) > maxDigits }
