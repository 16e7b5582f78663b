package tfstate

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/text/textfile"
)

const largeSize = 200e6

// BenchmarkLarge goes from a file of 200 MB to the model. Its heap/size is the
// most that the process's heap has ever held, so run one format at a time.
func BenchmarkLarge(b *testing.B) {
	var attributes strings.Builder
	for n := range 40 {
		fmt.Fprintf(&attributes, "            \"attribute_%d\": \"a value of a usual length\",\n", n)
	}
	object := "{\n" + attributes.String() + `"id": "vpc-%[1]d"}`
	const named = `{"mode": "managed", "type": "aws_vpc", "name": "n%[1]d", `
	for _, format := range []struct{ name, head, resource, tail string }{
		{"v4", `{"version": 4, "serial": 1, "lineage": "a", "resources": [`,
			named + `"instances": [{"index_key": "a", "attributes": ` + object + `}]}`, `]}`},
		{"shown", `{"format_version": "1.0", "values": {"root_module": {"resources": [`, named + `"values": ` + object + `}`, `]}}}`},
		{"v3", `{"version": 3, "serial": 1, "modules": [{"path": ["root"], "resources": {`,
			`"aws_vpc.n%[1]d": {"primary": {"id": "vpc-%[1]d", "attributes": ` + object + `}}`, `}}]}`},
	} {
		b.Run(format.name, func(b *testing.B) {
			path := filepath.Join(b.TempDir(), "large.tfstate")
			count := writeLarge(b, path, format.head, format.resource, format.tail)
			b.SetBytes(largeSize)
			for b.Loop() {
				data, err := textfile.Read(path, MaxSize)
				if err != nil {
					b.Fatal(err)
				}
				if state, err := Parse(data); err != nil || len(state.Instances) != count {
					b.Fatalf("want %d instances: %v", count, err)
				}
				b.StopTimer()
				debug.FreeOSMemory()
				b.StartTimer()
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapSys)/largeSize, "heap/size")
		})
	}
}

func writeLarge(b *testing.B, path, head, resource, tail string) (count int) {
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	out := bufio.NewWriter(file)
	for size, before := 0, head; size < largeSize; count, before = count+1, "," {
		n, err := fmt.Fprintf(out, before+resource, count)
		if err != nil {
			b.Fatal(err)
		}
		size += n
	}
	fmt.Fprint(out, tail)
	if err := out.Flush(); err != nil {
		b.Fatal(err)
	}
	return count
}
