package tfconfig

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/takeover/takeover/internal/parallel"
	"github.com/takeover/takeover/pkg/result"
)

// Load finds the root modules below dir. Code that cannot be read is a gap; an
// error means that dir or an option is unusable, or that ctx ended.
func Load(ctx context.Context, dir string, options Options) (*Repository, error) {
	repo, err := open(append([]string{dir}, options.OtherDirs...))
	if err != nil {
		return nil, err
	}
	tree := repo.walk(ctx)
	modules := repo.readModules(ctx, tree)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	repo.strayVariables = sync.OnceValue(func() []variableFile { return repo.readStrayVariables(tree) })
	called := repo.calledDirs(modules)
	var roots []*module
	for _, m := range modules {
		repo.dirs = append(repo.dirs, m.dir)
		repo.noteProblems(m)
		if repo.isRoot(m, tree[m.dir], called[m.dir]) {
			roots = append(roots, m)
			repo.Roots = append(repo.Roots, &Root{Path: m.dir})
		}
	}
	roots = repo.withUnits(roots, tree)
	flags, err := repo.assignBackendConfig(roots, options)
	if err != nil {
		return nil, err
	}
	repo.Roots = parallel.Map(roots, runtime.GOMAXPROCS(0), func(m *module) *Root {
		root := &Root{Path: m.dir, Backend: repo.resolveBackend(m, tree, flags[m.dir]), Providers: repo.providers(m)}
		repo.describe(root, m)
		root.ProviderMajor, root.ProviderMaxMajor = repo.providerVersion(m)
		repo.describeUnit(root, m)
		return root
	})
	if err := repo.checkDistinct(repo.Roots, flags, options); err != nil {
		return nil, err
	}
	repo.complete(tree)
	slices.SortStableFunc(repo.Gaps, func(a, b result.Gap) int { return cmp.Compare(a.Scope, b.Scope) })
	return repo, ctx.Err()
}

func openDir(dir string) (string, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if absolute, err = filepath.EvalSymlinks(absolute); err != nil {
		return "", err
	}
	if info, err := os.Stat(absolute); err == nil && !info.IsDir() {
		return "", errors.New("not a directory")
	}
	_, err = os.ReadDir(absolute)
	return absolute, err
}

// FindRoot returns the root that a --root value names: a directory relative to
// the repository or to the working directory, or an absolute one.
func (r *Repository) FindRoot(dir string) (*Root, error) {
	if len(r.trees) > 0 {
		return r.findRootAmongTrees(dir)
	}
	candidates := []string{r.canonical(filepath.ToSlash(dir))}
	if absolute, err := filepath.Abs(dir); err == nil {
		candidates = append(candidates, r.canonical(absolute))
	}
	for _, candidate := range candidates {
		if i := slices.IndexFunc(r.Roots, func(root *Root) bool { return root.Path == candidate }); i >= 0 {
			return r.Roots[i], nil
		}
	}
	if len(r.Roots) == 0 {
		return nil, fmt.Errorf("--root %s is not a root module, and the repository has none", dir)
	}
	var paths []string
	for _, root := range r.Roots {
		paths = append(paths, root.Path)
	}
	return nil, fmt.Errorf("--root %s is not a root module; choose from: %s", dir, strings.Join(paths, ", "))
}

// abs turns a path relative to the repository into one that can be opened.
func (r *Repository) abs(path string) string {
	if path = filepath.FromSlash(path); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.Dir, path)
}

// canonical returns the one name of a path: relative to the repository, with links resolved.
func (r *Repository) canonical(path string) string {
	absolute := r.abs(path)
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		absolute = resolved
	}
	if relative, err := filepath.Rel(r.Dir, absolute); err == nil {
		return filepath.ToSlash(relative)
	}
	return filepath.ToSlash(absolute)
}

func (r *Repository) noteProblems(m *module) {
	for _, file := range m.files {
		r.Files++
		if file.Broken() {
			problem := file.Problems[0]
			r.Gaps = append(r.Gaps, result.Gap{Scope: file.Where(problem), Reason: "the file " + problem.Reason, Fix: problem.Fix})
		}
	}
	r.MayHideStates = r.MayHideStates || m.hiddenBackend() != nil
}
