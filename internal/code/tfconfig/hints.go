package tfconfig

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/text/textfile"
)

const (
	maxScriptSize = 256 << 10
	maxHints      = 4
	masked        = "(masked)"
)

var (
	scriptPattern = regexp.MustCompile(`(?i)^((gnu)?makefile.*|jenkinsfile.*|justfile|rakefile|[^.]+|\.envrc|.*\.(mk|sh|bash|zsh|ps1|bat|cmd|ya?ml|groovy|py|rb|rake))$`)
	flagPattern   = regexp.MustCompile(`-backend-config(?:=|[ \t]+)((?:\$\{\{.*?\}\}|\$\([^)]*\)|"[^"]*"|'[^']*'|[^\s"';|&,])+)`)
	// plainValue admits names, paths and references to variables, but no command, URL or further setting.
	plainValue = regexp.MustCompile(`^(\$\{\{ *[\w.-]+ *\}\}|\$\([\w.-]+\)|[\w./${}%:-]){1,120}$`)
	// fileValue is what a file's name has and a pasted credential has not.
	fileValue = regexp.MustCompile(`^\$|\.(hcl|conf|config|cfg|tfvars|backend|tfbackend|tf|txt)$`)
	// openSettings are the only ones whose values are quoted.
	openSettings = strings.Fields("bucket container_name dynamodb_table encrypt key kms_key_id path prefix profile region role_arn use_lockfile workspace_key_prefix")
)

// hint is a line that passes -backend-config.
type hint struct {
	tree Tree
	// file is relative to the tree.
	file, text string
	// script is the whole file, to see which roots it mentions.
	script string
}

// findHints quotes the flags alone, since the rest of a line may hold anything.
func (r *Repository) findHints(t listings) (hints []hint) {
	for _, dir := range t.dirs() {
		for _, base := range t[dir].files {
			name := path.Join(dir, base)
			if !scriptPattern.MatchString(base) || strings.ContainsAny(name, "\r\n") {
				continue
			}
			data, _ := textfile.Read(r.abs(name), maxScriptSize)
			script := string(data)
			if !strings.Contains(script, "-backend-config") {
				continue
			}
			for i, line := range strings.Split(script, "\n") {
				var flags []string
				for _, match := range flagPattern.FindAllStringSubmatch(line, 8) {
					flags = append(flags, "-backend-config="+maskFlag(match[1]))
				}
				if flags != nil {
					tree, file, _ := r.TreeOf(name)
					hints = append(hints, hint{tree, file, fmt.Sprintf("%s:%d passes %s", file, i+1, strings.Join(flags, " ")), script})
				}
			}
		}
	}
	return hints
}

func maskFlag(value string) string {
	value = strings.NewReplacer(`"`, "", `'`, "", `\`, "").Replace(value)
	name, setting, isPair := strings.Cut(value, "=")
	switch {
	case !isPair && plainValue.MatchString(value) && fileValue.MatchString(value) && !strings.Contains(value, ":"),
		slices.Contains(openSettings, name) && plainValue.MatchString(setting):
		return value
	case slices.Contains(s3Settings, name) || slices.Contains(credentialSettings, name):
		return name + "=" + masked
	}
	return masked
}

// hintsBeside keeps those of a root's own repository.
func (r *Repository) hintsBeside(root string, hints []hint) []hint {
	tree, _, _ := r.TreeOf(root)
	return slices.DeleteFunc(slices.Clone(hints), func(h hint) bool { return h.tree != tree })
}

// hintsFor chooses the hints in a root, else those whose file mentions it, else those above it, else any.
func hintsFor(root string, hints []hint) (chosen []string) {
	for _, fits := range []func(hint) bool{
		func(h hint) bool { return path.Dir(h.file) == root },
		func(h hint) bool { return root != "." && strings.Contains(h.script, root) },
		func(h hint) bool { return path.Dir(h.file) == "." || strings.HasPrefix(root, path.Dir(h.file)+"/") },
		func(hint) bool { return true },
	} {
		for _, h := range hints {
			if len(chosen) < maxHints && fits(h) {
				chosen = append(chosen, h.text)
			}
		}
		if chosen != nil {
			break
		}
	}
	return chosen
}
