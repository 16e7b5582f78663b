package parallel

import (
	"slices"
	"testing"
)

func TestMapKeepsOrder(t *testing.T) {
	if got := Map([]int{1, 2, 3, 4, 5}, 2, func(n int) int { return n * n }); !slices.Equal(got, []int{1, 4, 9, 16, 25}) {
		t.Errorf("got %v", got)
	}
}

func TestAWorkersPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if p, ok := recover().(*Panic); !ok || p.Value != "inner" {
			t.Errorf("recovered %v", p)
		}
	}()
	Do(func() {}, func() { Do(func() { panic("inner") }) })
}
