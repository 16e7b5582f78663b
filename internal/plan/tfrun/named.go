package tfrun

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/takeover/takeover/internal/code/hclfile"
	"github.com/takeover/takeover/internal/text/textfile"
)

var (
	codeName = regexp.MustCompile(`\.(tf|tofu|tfvars)(\.json)?$`)
	// relativePath matches up to the end of a string, or to its first part that is computed.
	relativePath = regexp.MustCompile(`(?:"|path\.(?:module|root|cwd)\s*\}/|[ =}]/?)(\.\.?(?:/[^"$%*?{\\\n]*)?)\\?(["$%*?{\n])`)
)

func isCode(path string) bool { return codeName.MatchString(path) }

// given returns what a root is given from outside its own files, which may name paths too.
func given(options Options, root string) [][]byte {
	texts := slices.Collect(maps.Values(options.Files))
	for _, path := range options.VarFiles {
		if content, err := textfile.Read(fromRoot(root, path), hclfile.MaxSize); err == nil {
			texts = append(texts, content)
		}
	}
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool { return !strings.HasPrefix(variable, "TF_VAR_") })
	for _, assignment := range slices.Concat(inherited, options.Vars) {
		_, value, _ := strings.Cut(assignment, "=")
		texts = append(texts, []byte(`"`+value+`"`))
	}
	return texts
}

func fromRoot(root, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(root, path)
}

// addNamed lists the root, each relative path in its code, and likewise for the modules among those.
// The extra texts count as the root's.
func (t *tree) addNamed(ctx context.Context, extra [][]byte) error {
	pending := []string{t.root}
	for _, content := range extra {
		pending = append(pending, t.pathsIn(content, t.root)...)
	}
	for len(pending) > 0 {
		path := pending[0]
		pending = pending[1:]
		if err := t.add(ctx, path); err != nil {
			return err
		}
		dir := realPath(path)
		if t.named[dir] || !t.walked[dir] {
			continue
		}
		t.named[dir] = true
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if entry.Type()&os.ModeSymlink != 0 && !slices.Contains(uncopied, entry.Name()) {
				pending = append(pending, filepath.Join(dir, entry.Name()))
			}
			if !isCode(entry.Name()) {
				continue
			}
			if content, err := textfile.Read(filepath.Join(dir, entry.Name()), hclfile.MaxSize); err == nil {
				pending = append(pending, t.pathsIn(content, dir)...)
			} else {
				pending = append(pending, t.top)
			}
		}
	}
	return nil
}

// pathsIn errs on the side of too much: a path may be relative to the module or to the root,
// and of one that is partly computed the whole directory is taken.
func (t *tree) pathsIn(content []byte, module string) (paths []string) {
	if !hclfile.WithinLimits(content) {
		return []string{t.top}
	}
	var code strings.Builder
	tokens, _ := hclsyntax.LexConfig(content, "", hcl.InitialPos)
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenComment {
			code.Write(token.Bytes)
		}
	}
	if strings.Contains(code.String(), "dirname(") {
		paths = append(paths, t.top)
	}
	for _, found := range relativePath.FindAllStringSubmatch(code.String(), -1) {
		path := found[1]
		if found[2] != `"` {
			path = path[:strings.LastIndex(path, "/")+1]
		}
		paths = append(paths, filepath.Join(module, path), filepath.Join(t.root, path))
	}
	return paths
}
