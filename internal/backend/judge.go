package backend

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/takeover/takeover/internal/cloud"
	"github.com/takeover/takeover/internal/shell"
	"github.com/takeover/takeover/pkg/result"
)

// Judge applies the rules. A setting that was not read gives a gap, and no verdict.
func Judge(facts Facts) ([]result.Finding, []result.Gap) {
	j := &judge{Facts: facts}
	j.roots()
	for _, state := range facts.States {
		j.state(state)
	}
	if facts.GitGap != nil {
		j.gaps = append(j.gaps, *facts.GitGap)
	}
	j.buckets()
	for _, table := range facts.Tables {
		j.table(table)
	}
	slices.SortStableFunc(j.findings, func(a, b result.Finding) int {
		return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Subject, b.Subject))
	})
	slices.SortStableFunc(j.gaps, func(a, b result.Gap) int { return cmp.Compare(a.Scope, b.Scope) })
	return j.findings, j.gaps
}

type judge struct {
	Facts
	findings []result.Finding
	gaps     []result.Gap
}

func (j *judge) report(finding result.Finding, place Place) {
	finding.File, finding.Line = place.File, place.Line
	j.findings = append(j.findings, finding)
}

// unread reports a fault, if there is one, as a gap.
func (j *judge) unread(fault *cloud.Fault, scope, region string) bool {
	if fault != nil {
		gap := fault.Gap(scope)
		gap.Region = region
		j.gaps = append(j.gaps, gap)
	}
	return fault != nil
}

// fix puts what is to be pasted on the lines after the sentence.
func fix(sentence string, paste ...string) string {
	return strings.Join(append([]string{sentence}, paste...), "\n")
}

// awsCLI is a command of the AWS CLI in a region.
func awsCLI(region string, words ...string) string {
	words = append([]string{"aws"}, words...)
	if region != "" {
		words = append(words, "--region", region)
	}
	return shell.Command(words...)
}

// argument is one line of HCL.
func argument(name string, value cty.Value) string {
	file := hclwrite.NewEmptyFile()
	file.Body().SetAttributeValue(name, value)
	return strings.TrimSpace(string(file.Bytes()))
}

// some names the first few of a list.
func some(names []string) string {
	const shown = 4
	if len(names) <= shown+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}
