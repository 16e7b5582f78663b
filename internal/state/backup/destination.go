package backup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
)

// Destination is where a backup will go.
type Destination struct {
	// Parent is absolute, and need not exist yet.
	Parent string
	// Name is that of the backup's own directory, unless it is taken.
	Name string
}

// Choose returns where to back the repository up: in the directory to, or in the user's data directory if that is empty.
func Choose(repository, to string, now time.Time) (place Destination, err error) {
	if to == "" {
		data, err := dataDir()
		if err != nil {
			return Destination{}, fmt.Errorf("there is no data directory for the backup (%w): name one with --to", err)
		}
		to = filepath.Join(data, "takeover", "backups")
	}
	if place.Parent, err = filepath.Abs(to); err != nil {
		return Destination{}, err
	}
	if info, err := os.Stat(place.Parent); err == nil && !info.IsDir() {
		return Destination{}, fmt.Errorf("%s is a file: name a directory with --to", to)
	}
	if repository, err = filepath.Abs(repository); err != nil {
		return Destination{}, err
	}
	place.Name = plainName(filepath.Base(repository)) + "-" + now.UTC().Format("20060102T150405Z")
	return place, nil
}

func dataDir() (string, error) {
	switch dir := os.Getenv("XDG_DATA_HOME"); {
	case filepath.IsAbs(dir):
		return dir, nil
	case runtime.GOOS == "windows": // LocalAppData, which does not roam
		return os.UserCacheDir()
	case runtime.GOOS == "darwin":
		return os.UserConfigDir()
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

// CheckUntracked refuses a place from which git could commit the backup.
func (p Destination) CheckUntracked(ctx context.Context) error {
	path := filepath.Join(resolve(p.Parent), p.Name)
	for dir := filepath.Dir(path); ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return checkIgnored(ctx, dir, path, p.Parent)
		}
		if dir == filepath.Dir(dir) {
			return nil
		}
	}
}

// resolve follows the links in as much of a path as exists.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}

func checkIgnored(ctx context.Context, tree, path, parent string) error {
	// Without the index and the monitor, git starts no program that the repository's config names.
	cmd := exec.CommandContext(ctx, "git", "-c", "core.fsmonitor=", "-C", tree, "check-ignore", "--no-index", "--quiet",
		"--", filepath.ToSlash(path)+"/")
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_DIR=") || strings.HasPrefix(variable, "GIT_WORK_TREE=")
	})
	err := cmd.Run()
	if err == nil {
		return nil
	}
	why := "git could not say whether it is ignored"
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		why = "it is not ignored"
	}
	return fmt.Errorf("%s is in the git work tree %s and %s, so the states' secrets could be committed: "+
		"name another directory with --to, add this one to .gitignore, or pass --force", parent, tree, why)
}

var unusual = regexp.MustCompile(`[^A-Za-z0-9_]+`)

// plainName makes any text part of one file's name. It keeps the end, where keys differ.
func plainName(text string) string {
	const longest = 100
	name := unusual.ReplaceAllString(text, "-")
	name = strings.Trim(name[max(len(name)-longest, 0):], "-")
	if name == "" {
		return "state"
	}
	return name
}
