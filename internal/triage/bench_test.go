package triage_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/audit"
	"github.com/takeover/takeover/internal/triage"
	"github.com/takeover/takeover/pkg/report"
	"github.com/takeover/takeover/pkg/result"
)

// BenchmarkPlan reads, explains, advises on and prints a saved plan of 10,000 changes.
func BenchmarkPlan(b *testing.B) {
	const size = 10_000
	var changes, drifts []string
	for i := range size {
		values := func(kind string) string {
			return fmt.Sprintf(`{"id": "i-%017x", "arn": "arn:aws:ec2:us-east-1:111122223333:instance/i-%017x", "ami": "ami-0123456789abcdef0", "instance_type": %q,
				"subnet_id": "subnet-0123456789abcdef0", "monitoring": false, "root_block_device": [{"volume_size": 8, "volume_type": "gp3"}],
				"tags": {"Name": "web-%d", "Team": "shop"}, "vpc_security_group_ids": ["sg-0123456789abcdef0"]}`, i, i, kind, i)
		}
		const entry = `{"address": "aws_instance.web[%d]", "mode": "managed", "type": "aws_instance", "name": "web", "change": {"actions": ["update"], "before": %s, "after": %s}}`
		changes = append(changes, fmt.Sprintf(entry, i, values("t3.large"), values("t3.small")))
		drifts = append(drifts, fmt.Sprintf(entry, i, values("t3.small"), values("t3.large")))
	}
	dir := b.TempDir()
	file := filepath.Join(dir, "plan.json")
	plan := `{"format_version": "1.2", "resource_drift": [` + strings.Join(drifts, ",") + `], "resource_changes": [` + strings.Join(changes, ",") + "]}"
	if err := os.WriteFile(file, []byte(plan), 0o600); err != nil {
		b.Fatal(err)
	}
	options := audit.Options{Dir: dir, Offline: true, Drift: true, Checks: []result.CheckName{result.CheckDrift}}
	for b.Loop() {
		survey, err := audit.Run(b.Context(), options)
		if err == nil {
			_, err = triage.Run(b.Context(), survey, triage.Options{Audit: &options, Saved: []string{file}})
		}
		if err == nil {
			err = report.Render(io.Discard, survey.Document, report.Options{})
		}
		if err != nil || len(survey.Document.Changes) != size {
			b.Fatal(err)
		}
	}
}
