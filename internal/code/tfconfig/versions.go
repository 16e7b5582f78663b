package tfconfig

import (
	"math"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

const lockFile = ".terraform.lock.hcl"

var constraintPattern = regexp.MustCompile(`^\s*(=|>=|<=|>|<|~>)?\s*v?(\d{1,4})((?:\.\d+)*)(?:[-+]\S*)?\s*$`)

// majors is a range of major versions, with both ends included.
type majors struct{ low, high int }

// narrow applies constraints such as ">= 4.2, < 6". One that is not understood excludes nothing.
func (m *majors) narrow(constraints string) {
	for constraint := range strings.SplitSeq(constraints, ",") {
		match := constraintPattern.FindStringSubmatch(constraint)
		if match == nil {
			continue
		}
		major, _ := strconv.Atoi(match[2])
		operator := match[1]
		if operator == "<" && strings.Trim(match[3], ".0") == "" {
			major--
		}
		if !strings.HasPrefix(operator, "<") {
			m.low = max(m.low, major)
		}
		if !strings.HasPrefix(operator, ">") {
			m.high = min(m.high, major)
		}
	}
}

// providerVersion returns the AWS provider's major version and the newest one possible, each 0 if unknown.
func (r *Repository) providerVersion(root *moduleCode) (major, newest int) {
	allowed := majors{0, math.MaxInt}
	allowed.narrow(r.lockedVersion(root.dir))
	if allowed.low != allowed.high {
		for _, dir := range r.Reachable(root.dir) {
			allowed.narrow(r.module(dir).providerConstraints())
		}
	}
	switch {
	case allowed.low == allowed.high:
		return allowed.high, allowed.high
	case allowed.high == math.MaxInt:
		return 0, 0
	}
	return 0, max(allowed.high, 0)
}

func (r *Repository) lockedVersion(dir string) string {
	file := r.readHCL(path.Join(dir, lockFile))
	for _, b := range file.Body.Blocks {
		if b.Type == "provider" && len(b.Labels) == 1 && b.Body != nil && strings.HasSuffix(b.Labels[0], "/hashicorp/aws") {
			return text(constant(Block{b, file}.argument("version")))
		}
	}
	return ""
}

func (m *moduleCode) providerConstraints() string {
	required := constant(argument(m.settings("required_providers"), "aws"))
	if required.Type() != cty.String {
		required = field(required, "version")
	}
	return text(required) + "," + text(constant(argument(m.find("provider", "aws"), "version")))
}
