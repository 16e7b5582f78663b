// Package parallel runs work side by side. A panic in a worker is raised again
// in the caller, so that the one recover in the CLI sees every panic.
package parallel

import (
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Panic is a worker's panic, with the stack where it happened.
type Panic struct {
	Value any
	Stack []byte
}

func (p *Panic) Error() string { return fmt.Sprint(p.Value) }

// Do runs all tasks at once and waits for them.
func Do(tasks ...func()) {
	Map(tasks, len(tasks), func(task func()) struct{} {
		task()
		return struct{}{}
	})
}

// Map applies f to each item, at most limit at a time, and returns the results in order.
func Map[In, Out any](items []In, limit int, f func(In) Out) []Out {
	results := make([]Out, len(items))
	var next atomic.Int64
	var failure atomic.Pointer[Panic]
	var workers sync.WaitGroup
	for range min(max(limit, 1), len(items)) {
		workers.Go(func() {
			defer func() {
				if value := recover(); value != nil {
					failure.CompareAndSwap(nil, wrap(value))
				}
			}()
			for i := next.Add(1) - 1; i < int64(len(items)) && failure.Load() == nil; i = next.Add(1) - 1 {
				results[i] = f(items[i])
			}
		})
	}
	workers.Wait()
	if p := failure.Load(); p != nil {
		panic(p)
	}
	return results
}

func wrap(value any) *Panic {
	if p, ok := value.(*Panic); ok {
		return p
	}
	return &Panic{value, debug.Stack()}
}
