package checkout

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/git/gitcmd"
	"github.com/takeover/takeover/internal/text/textfile"
)

const (
	submoduleMode  = "160000"
	maxModulesFile = 1 << 20
)

var submodulePath = regexp.MustCompile(`(?m)^\s*path\s*=\s*"?([^"\r\n]*[^"\s])`)

// Absent is what a repository has below a directory, and the disk does not. Its paths are from that directory.
type Absent struct {
	// Submodules are those that are not checked out.
	Submodules []string
	// Sparse are the files that a sparse checkout leaves out.
	Sparse []string
}

// AbsentFrom returns what the disk lacks below dir.
func AbsentFrom(ctx context.Context, dir string) Absent {
	onDisk := func(name string) string { return filepath.Join(dir, filepath.FromSlash(name)) }
	submodules, skipped := readIndex(ctx, dir)
	return Absent{
		Submodules: slices.DeleteFunc(submodules, func(name string) bool {
			entries, _ := os.ReadDir(onDisk(name))
			return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() != ".git" })
		}),
		Sparse: slices.DeleteFunc(skipped, func(name string) bool {
			_, err := os.Lstat(onDisk(name))
			return !errors.Is(err, fs.ErrNotExist)
		}),
	}
}

// readIndex returns the submodules below dir, and the files that git need not keep on disk.
// Where git cannot answer, as in an unpacked archive, it goes by .gitmodules.
func readIndex(ctx context.Context, dir string) (submodules, skipped []string) {
	var index []byte
	if _, found := Top(dir); found {
		index, _ = gitcmd.Command(ctx, dir, "ls-files", "-z", "-t", "--stage").Output()
	}
	for entry := range strings.SplitSeq(string(index), "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		switch tag, rest, _ := strings.Cut(about, " "); {
		case strings.HasPrefix(rest, submoduleMode):
			submodules = append(submodules, name)
		case tag == "S":
			skipped = append(skipped, name)
		}
	}
	if len(index) == 0 {
		declared, _ := textfile.Read(filepath.Join(dir, ".gitmodules"), maxModulesFile)
		for _, match := range submodulePath.FindAllStringSubmatch(string(declared), -1) {
			if filepath.IsLocal(match[1]) {
				submodules = append(submodules, match[1])
			}
		}
	}
	return slices.Compact(submodules), skipped
}
