package tfplan

import (
	"slices"
	"strconv"

	"github.com/takeover/takeover/internal/state/tfstate"
)

// Marked returns the paths at which a value such as [Change.Unknown] is true.
func Marked(mirror tfstate.Value) (paths []tfstate.Path) {
	var walk func(at tfstate.Path, value tfstate.Value)
	walk = func(at tfstate.Path, value tfstate.Value) {
		if value.Bool() {
			paths = append(paths, slices.Clone(at))
		}
		for name, field := range value.Fields() {
			walk(append(at, name), field)
		}
		index := 0
		for element := range value.Elements() {
			walk(append(at, strconv.Itoa(index)), element)
			index++
		}
	}
	walk(nil, mirror)
	return paths
}
