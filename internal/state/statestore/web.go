package statestore

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"slices"

	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/parallel"
	"github.com/takeover/takeover/internal/state/statehttp"
	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/internal/text/phrase"
	"github.com/takeover/takeover/internal/text/shell"
	"github.com/takeover/takeover/internal/text/textfile"
	"github.com/takeover/takeover/pkg/result"
)

var errOffline = &cloud.Fault{Class: cloud.NoSession, Reason: phrase.New("offline", "--offline was given"), Fix: "run without --offline"}

// distinct returns the entry of an identity. Its location is numbered if another,
// which differs in what is not shown, has taken it.
func (s *storeResult) distinct(identity, location string) *entry {
	shown := location
	for n := 2; slices.ContainsFunc(s.all(), func(e *entry) bool { return e.row.Location == shown }); n++ {
		shown = fmt.Sprintf("%s (%d)", location, n)
	}
	return s.entry(identity, "", shown)
}

// sharedByEnvironment records a gap for an environment variable that sends several roots to one state, and so hides the others' states.
func (s *storeResult) sharedByEnvironment(variable string, roots []*tfconfig.Root) {
	if len(roots) < 2 {
		return
	}
	for _, root := range roots {
		s.rootGap(root, phrase.Verbatim(root.Path),
			phrase.New("state.shared-variable", "%s names one state, and several roots rely on it", variable),
			"save each root's state with terraform state pull, and pass the files with --state")
	}
}

// httpStore is the store of the states in http backends, and at --state URLs.
type httpStore struct {
	storeResult
	options Options
	claims  []Claim
	given   []*url.URL
}

func (w *httpStore) read(ctx context.Context) *storeResult {
	addresses := map[*entry]*url.URL{}
	// The user typed these, so they need no --allow-host.
	typed := map[*entry]bool{}
	add := func(u *url.URL, byUser bool) *entry {
		e := w.distinct(statehttp.Display(u)+"?"+u.RawQuery, statehttp.Display(u))
		addresses[e], typed[e] = u, typed[e] || byUser
		return e
	}
	var ambient []*tfconfig.Root
	for _, claim := range w.claims {
		own := claim.Target.HTTP.Address
		address := cmp.Or(own, os.Getenv("TF_HTTP_ADDRESS"))
		u, err := statehttp.Parse(address)
		if err != nil {
			w.rootGap(claim.Root, phrase.Verbatim(claim.Root.Path),
				phrase.New("state.no-address", "the backend's address is not set, or is not a valid URL"),
				"set TF_HTTP_ADDRESS, or pass "+shell.Command("--root", claim.Root.Path, "--backend-config", "address=URL"))
			continue
		}
		add(u, own == "").claim(claim)
		if own == "" {
			ambient = append(ambient, claim.Root)
		}
	}
	w.sharedByEnvironment("TF_HTTP_ADDRESS", ambient)
	for _, u := range w.given {
		add(u, true).given = true
	}
	parallel.Map(w.all(), readers, func(e *entry) struct{} {
		switch refusal := w.options.AllowHosts.Refuse(addresses[e]); {
		case w.options.Offline:
			e.load(nil, errOffline)
		case refusal != nil && !typed[e]:
			e.load(nil, refusal)
		case e.claimed():
			e.load(w.options.Web.Backend(ctx, addresses[e]))
		default:
			e.load(w.options.Web.Download(ctx, addresses[e]))
		}
		if e.given && e.row.Status == result.StateAbsent {
			e.fail(phrase.New("state.none-on-server", "the server has no state there"), "correct the --state value")
		}
		return struct{}{}
	})
	return &w.storeResult
}

// stdinStore is the store of the state on standard input.
type stdinStore struct{ in io.Reader }

func (p stdinStore) read(ctx context.Context) *storeResult {
	s := &storeResult{}
	e := s.entry("-", "", "standard input")
	e.given = true
	// A read of a terminal cannot be cancelled, so it is left behind a pipe that can.
	reader, writer := io.Pipe()
	defer reader.Close()
	defer context.AfterFunc(ctx, func() { reader.Close() })()
	go func() {
		var err error
		if p.in != nil {
			_, err = io.Copy(writer, p.in)
		}
		writer.CloseWithError(err)
	}()
	data, err := textfile.ReadAll(reader, 0, tfstate.MaxSize)
	e.load(textfile.Decode(data), err)
	if e.row.Status == result.StateAbsent {
		e.row.Status = result.StateUnread
		e.fail(phrase.New("state.nothing-piped", "nothing was piped in"), "check the command before the pipe")
	}
	return s
}
