package match

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/pkg/result"
)

// BenchmarkCompare parses states of 100 resources each, and matches them with an account that has 1% more.
func BenchmarkCompare(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			w, files := benchmarkWorld(size)
			for b.Loop() {
				b.StopTimer()
				w.states, w.StateResources = nil, nil
				runtime.GC()
				b.StartTimer()
				for i, file := range files {
					state, err := tfstate.Parse([]byte(file))
					if err != nil {
						b.Fatal(err)
					}
					w.states = append(w.states, tfstate.Stored{Row: result.State{Location: fmt.Sprint(i), Root: "root", Status: result.StateRead}, State: state})
				}
				if c := w.compare().Coverage; c.Managed != size || c.Unmanaged != size/100 {
					b.Fatalf("got %+v", c)
				}
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
		})
	}
}

func benchmarkWorld(size int) (w *world, files []string) {
	w = newWorld()
	// Real instances have some thirty attributes, which a look-up has to pass.
	var filler strings.Builder
	for i := range 30 {
		fmt.Fprintf(&filler, `"attribute_%d": "some setting", `, i)
	}
	for state := range size / 100 {
		var resources []string
		for i := range 100 {
			id, kind := fmt.Sprintf("r-%d-%d", state, i), []string{"aws_group", "aws_rule", "aws_topic"}[i%3]
			group := fmt.Sprintf("r-%d-%d", state, i-i%3)
			resources = append(resources, fmt.Sprintf(`{"mode": "managed", "type": %q, "name": %q, "instances": [{"attributes": {%s"id": %q, "group": %q, `+
				`"arn": "arn:aws:svc:%s:%s:%s"}}]}`, kind, id, filler.String(), id, group, east, here, id))
			w.has(kind, east, cloud.Resource{Key: id, Parent: map[string]string{"aws_rule": group}[kind]})
		}
		w.has("aws_topic", west, cloud.Resource{Key: fmt.Sprint(state)})
		files = append(files, fmt.Sprintf(`{"version": 4, "serial": 1, "lineage": "%d", "resources": [%s]}`, state, strings.Join(resources, ",")))
	}
	return w, files
}
