package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/term"
)

const (
	// A terminal's progress line is redrawn; a log gets a new line now and then.
	terminalTick = 150 * time.Millisecond
	logTick      = 15 * time.Second
)

// status owns standard error, so that warnings and the progress line do not run into each other.
type status struct {
	out   io.Writer
	live  bool
	start time.Time
	done  chan struct{}

	mu    sync.Mutex
	text  string
	drawn bool
}

func newStatus(out io.Writer) *status {
	s := &status{out: out, live: terminalWidth(out) > 0 && os.Getenv("TERM") != "dumb", start: time.Now(), done: make(chan struct{})}
	tick := logTick
	if s.live {
		tick = terminalTick
	}
	go func() {
		ticker := time.NewTicker(tick)
		defer ticker.Stop()
		for {
			select {
			case <-s.done:
				return
			case <-ticker.C:
				s.draw()
			}
		}
	}()
	return s
}

func (s *status) draw() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.text == "" {
		return
	}
	line := fmt.Sprintf("%s (%s)", s.text, time.Since(s.start).Truncate(time.Second))
	s.drawn = s.live
	if s.live {
		// A line that wrapped could not be erased.
		fmt.Fprintf(s.out, "\r\x1b[K%.*s", max(terminalWidth(s.out)-1, 0), line)
	} else {
		fmt.Fprintln(s.out, line)
	}
}

func (s *status) erase() {
	if s.drawn {
		fmt.Fprint(s.out, "\r\x1b[K")
		s.drawn = false
	}
}

// Progress implements console.Console.
func (s *status) Progress(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.text = text
	if text == "" {
		s.erase()
	}
}

// Warn implements console.Console.
func (s *status) Warn(text string) { s.Say("Warning: " + text) }

// Say prints a message. It replaces control characters, which a file's name may hold.
func (s *status) Say(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.erase()
	fmt.Fprintln(s.out, strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' || unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text))
}

func (s *status) close() {
	s.Progress("")
	close(s.done)
}

// terminalWidth is 0 for anything but a terminal.
func terminalWidth(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return 0
	}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}
