package secretscan_test

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"github.com/takeover/takeover/internal/check/secretscan"
	"github.com/takeover/takeover/internal/git/gittest"
	"github.com/takeover/takeover/internal/state/tfstate"
)

// estate is a state of about 500 bytes a resource, of which one in 50 is a database.
func estate(size int) string {
	resources := make([]string, size)
	for i := range resources {
		attributes := fmt.Sprintf(`{"id":"i-0%016x","arn":"arn:aws:ec2:eu-west-1:111122223333:instance/i-0%016[1]x","ami":"ami-0a1b2c3d",`+
			`"instance_type":"t3.micro","key_name":"deploy","monitoring":false,"user_data":null,"private_ip":"10.0.0.1",`+
			`"root_block_device":[{"volume_size":8,"volume_type":"gp3","kms_key_id":""}],"tags":{"Name":"web-%[1]d","Team":"shop"}}`, i)
		resources[i] = resource(fmt.Sprint("aws_instance.r", i), attributes)
		if i%50 == 0 {
			resources[i] = resource(fmt.Sprint("aws_db_instance.r", i), `{"password":"`+generated(fmt.Sprint(i))+`"}`)
		}
	}
	return stateText("l", resources...)
}

func BenchmarkJudge(b *testing.B) {
	in := secretscan.Input{States: []tfstate.Stored{stored(b, "prod", estate(10_000))}}
	for b.Loop() {
		secretscan.Judge(in)
	}
}

func BenchmarkRedact(b *testing.B) {
	verdict := judgeText(b, estate(10_000))
	for b.Loop() {
		verdict.Redact("arn:aws:ec2:eu-west-1:111122223333:instance/i-0123456789abcdef0")
	}
}

// longHistory makes commits that edit HCL, of which one in 100 edits a state of 1 MB. Each version of
// the state changes one resource and adds one, and every tenth changes a password.
func longHistory(b *testing.B, commits int) string {
	r, state := gittest.New(b), estate(2100)
	var batch strings.Builder
	for i := range commits {
		name := fmt.Sprintf("m%d/f%d.tf", i%40, i%23)
		content := strings.Repeat(fmt.Sprintf("resource \"aws_instance\" \"r%d\" {\n  ami           = var.ami\n  instance_type = \"t3.micro\"\n}\n", i%920), 30) +
			fmt.Sprintf("locals {\n  revision = %d\n}\n", i)
		if n := i / 100; i%100 == 0 {
			state = strings.Replace(state, fmt.Sprintf(`"web-%d"`, n+1), fmt.Sprintf(`"api-%d"`, n+1), 1)
			state = strings.Replace(state, `"resources":[`, `"resources":[`+resource(fmt.Sprint("aws_sqs_queue.q", n), `{"name":"jobs"}`)+",", 1)
			if n%10 == 9 {
				state = strings.Replace(state, generated(fmt.Sprint(n/10*50)), generated(fmt.Sprint("rotated", n)), 1)
			}
			name, content = "terraform.tfstate", strings.Replace(state, `"serial":1`, fmt.Sprint(`"serial":`, i), 1)
		}
		fmt.Fprintf(&batch, "commit refs/heads/main\ncommitter T <t@example.com> %d +0000\ndata 0\n", 1_000_000_000+i)
		if i > 0 && i%2000 == 0 {
			batch.WriteString("from refs/heads/main^0\n")
		}
		fmt.Fprintf(&batch, "M 100644 inline %s\ndata %d\n%s\n", name, len(content), content)
		if i%2000 == 1999 || i == commits-1 {
			r.Pipe(batch.String(), "fast-import", "--quiet")
			batch.Reset()
		}
	}
	r.Git("repack", "-adfq")
	return r.Dir
}

// BenchmarkHistory scans 20,000 commits. It reports the best time of its rounds as a multiple
// of git's best time to print every object, and of its own on a tenth of the history.
func BenchmarkHistory(b *testing.B) {
	const commits = 20_000
	long, short := longHistory(b, commits), longHistory(b, commits/10)
	scan := func(dir string, commits int) {
		if h := secretscan.ScanHistory(b.Context(), dir); h.Commits != commits || h.Gaps != nil || len(h.Paths()) != 1 {
			b.Fatal(h.Commits, h.Gaps, h.Paths())
		}
	}
	peak := peakMemory(func() { scan(long, commits) })
	whole, tenth, floor := math.Inf(1), math.Inf(1), math.Inf(1)
	for b.Loop() {
		whole = min(whole, seconds(func() { scan(long, commits) }))
		tenth = min(tenth, seconds(func() { scan(short, commits/10) }))
		floor = min(floor, seconds(func() {
			if err := exec.Command("git", "-C", long, "cat-file", "--batch-all-objects", "--batch").Run(); err != nil {
				b.Fatal(err)
			}
		}))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(whole, "scan-s")
	b.ReportMetric(floor, "floor-s")
	b.ReportMetric(whole/floor, "x-floor")
	b.ReportMetric(whole/tenth, "x-tenth")
	if peak > 0 {
		b.ReportMetric(float64(peak)/1e6, "peak-MB")
	}
}

func seconds(work func()) float64 {
	start := time.Now()
	work()
	return time.Since(start).Seconds()
}

// peakMemory samples the resident bytes of this process and its children together. It is 0 without Linux's /proc.
func peakMemory(work func()) (peak int) {
	debug.FreeOSMemory()
	done := make(chan struct{})
	result := make(chan int)
	go func() {
		for most := 0; ; {
			select {
			case <-done:
				result <- most
				return
			case <-time.After(5 * time.Millisecond):
				most = max(most, resident("self"))
			}
		}
	}()
	defer func() {
		close(done)
		peak = <-result
	}()
	work()
	return 0
}

func resident(process string) int {
	var size, pages int
	statm, _ := os.ReadFile("/proc/" + process + "/statm")
	_, _ = fmt.Sscan(string(statm), &size, &pages)
	total := pages * os.Getpagesize()
	lists, _ := filepath.Glob("/proc/" + process + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += resident(child)
		}
	}
	return total
}
