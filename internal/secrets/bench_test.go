package secrets_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/history/gittest"
	"github.com/takeover/takeover/internal/secrets"
	"github.com/takeover/takeover/internal/tfstate"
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
	in := secrets.Input{States: []tfstate.Stored{stored(b, "prod", estate(10_000))}}
	for b.Loop() {
		secrets.Judge(in)
	}
}

func BenchmarkRedact(b *testing.B) {
	verdict := judgeText(b, estate(10_000))
	for b.Loop() {
		verdict.Redact("arn:aws:ec2:eu-west-1:111122223333:instance/i-0123456789abcdef0")
	}
}

// BenchmarkHistory scans 20,000 commits, of which 200 change a state of 1 MB, beside git's time to print every object.
func BenchmarkHistory(b *testing.B) {
	r, state := gittest.New(b), estate(2100)
	var commits strings.Builder
	for i := range 20_000 {
		name, content := fmt.Sprintf("m%d/f%d.tf", i%40, i%23), strings.Repeat("# A line of configuration.\n", 100)+fmt.Sprintf("x = %d\n", i)
		if i%100 == 0 {
			name, content = "terraform.tfstate", strings.Replace(state, `"serial":1`, fmt.Sprint(`"serial":`, i), 1)
		}
		fmt.Fprintf(&commits, "commit refs/heads/main\ncommitter T <t@example.com> %d +0000\ndata 0\nM 100644 inline %s\ndata %d\n%s\n", 1e9+i, name, len(content), content)
	}
	r.Pipe(commits.String(), "fast-import", "--quiet")
	r.Git("repack", "-adfq")
	b.Run("scan", func(b *testing.B) {
		for b.Loop() {
			if h := secrets.ScanHistory(b.Context(), r.Dir); h.Commits != 20_000 || h.Gaps != nil {
				b.Fatal(h)
			}
		}
	})
	b.Run("git", func(b *testing.B) {
		for b.Loop() {
			if err := exec.Command("git", "-C", r.Dir, "cat-file", "--batch-all-objects", "--batch").Run(); err != nil {
				b.Fatal(err)
			}
		}
	})
}
