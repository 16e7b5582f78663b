package textedit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

const (
	// patience is how long a run waits for others, each of which holds a lock only to compare and write.
	patience = time.Minute
	pause    = 5 * time.Millisecond
)

// lock keeps other runs from writing in some directories. It locks the directories themselves, which leaves
// no file behind. Windows and NFS cannot do that, so there it locks one file in the user's cache directory.
func lock(dirs []string) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var held []*flock.Flock
	unlock = func() {
		for _, l := range held {
			_ = l.Unlock()
		}
	}
	take := func(l *flock.Flock) bool {
		held = append(held, l)
		locked, _ := l.TryLockContext(ctx, pause)
		return locked
	}
	all := true
	// Every run takes them in this order, so that two runs cannot deadlock.
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		all = all && runtime.GOOS != "windows" && take(flock.New(dir, flock.SetFlag(os.O_RDONLY)))
	}
	if !all {
		// Without any lock, a file is still compared just before it is replaced.
		if name, err := userLock(); err == nil {
			all = take(flock.New(name, flock.SetFlag(os.O_CREATE|os.O_RDWR)))
		}
	}
	if !all && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		unlock()
		return nil, fmt.Errorf("another process has kept %s locked for a minute; end it, and run the command again", dirs[0])
	}
	return unlock, nil
}

func userLock() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "takeover")
	return filepath.Join(dir, "write.lock"), os.MkdirAll(dir, 0o700)
}
