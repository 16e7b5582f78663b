package history

import (
	"context"
	"errors"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/takeover/takeover/internal/text/phrase"
	"github.com/takeover/takeover/pkg/result"
)

// Exposure is how near a file of the working tree is to being committed.
type Exposure struct {
	// Tracked means that the file is in the index, where no ignore rule affects it.
	Tracked bool
	// Unignored means that none of the repository's ignore rules matches the file.
	Unignored bool
}

// Exposures asks git about files below dir, named with forward slashes. Each is
// asked about in its own directory, which may be in a submodule or another
// repository. A file outside any repository cannot be committed, and is left out.
func Exposures(ctx context.Context, dir string, files []string) (map[string]Exposure, *result.Gap) {
	exposures := map[string]Exposure{}
	var gap *result.Gap
	for _, file := range files {
		exposure, err := exposureOf(ctx, repository(filepath.Join(dir, path.Dir(file))), path.Base(file))
		switch failure, failed := errors.AsType[*gitError](err); {
		case err == nil:
			exposures[file] = exposure
		case failed && strings.Contains(failure.said, "not a git repository"):
		case gap == nil:
			reason, fix := explain(ctx, dir, err)
			if fix == repair {
				reason, fix = phrase.Of(err), "run git check-ignore on each state to see why"
			}
			gap = new(phrase.Gap(phrase.New("ignore-rules", "whether git ignores local states"), reason, fix))
		}
	}
	return exposures, gap
}

func exposureOf(ctx context.Context, repo repository, name string) (Exposure, error) {
	// The ./ keeps a name that starts with a colon from being taken as pathspec magic.
	_, err := repo.output(ctx, "check-ignore", "--no-index", "--quiet", "--", "./"+name)
	exit, exited := errors.AsType[*exec.ExitError](err)
	unignored := exited && exit.ExitCode() == 1
	if err != nil && !unignored {
		return Exposure{}, err
	}
	listed, err := repo.output(ctx, "ls-files", "--cached", "--", ":(literal)"+name)
	return Exposure{Tracked: listed != "", Unignored: unignored}, err
}
