package audit

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/takeover/takeover/internal/audit/merge"
	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/parallel"
	"github.com/takeover/takeover/internal/text/phrase"
	"github.com/takeover/takeover/pkg/result"
)

// accountsAtOnce is how many accounts are read side by side. Each may hold hundreds of connections.
const accountsAtOnce = 4

// conclude returns the run's document. Over many accounts it is the merger of
// what a run on each would give, so that one run and one job for each agree.
func (r *readings) conclude(ctx context.Context) (*result.Document, error) {
	if r.indexed != nil {
		return r.judgeIndexed(ctx)
	}
	if !r.manyAccounts() {
		r.Observer.Progress("Judging")
		return r.judge(), nil
	}
	entered := slices.DeleteFunc(slices.Clone(r.accounts), func(a account) bool { return a.session == nil })
	if len(entered) == 0 {
		fault := r.noSession
		if fault == nil {
			fault = &cloud.Fault{Class: cloud.NoSession, Reason: phrase.New("account.none-entered", "no account could be signed in to"), Fix: "see the gap of each account"}
		}
		entered = []account{{fault: fault}}
	}
	docs := r.judgeAccounts(ctx, entered)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	doc, err := merge.Documents(docs)
	if err != nil {
		return nil, fmt.Errorf("joining the accounts' results: %w", err)
	}
	r.addUnreadAccounts(doc)
	return doc, nil
}

// judgeAccounts reads each account, and judges it at once so that its listing can be freed.
func (r *readings) judgeAccounts(ctx context.Context, accounts []account) []*result.Document {
	shared, heard, done := *r, &warnings{}, 0
	shared.Observer = heard
	progress := func() { r.Observer.Progress(fmt.Sprintf("Reading AWS: %d of %d accounts", done, len(accounts))) }
	progress()
	// Judging masks texts that the documents share with the readings.
	var judging sync.Mutex
	docs := parallel.Map(accounts, accountsAtOnce, func(a account) *result.Document {
		one := shared
		one.session, one.noSession = a.session, a.fault
		if len(one.Regions) == 0 {
			one.Regions = a.Regions
		}
		one.readAccount(ctx)
		judging.Lock()
		defer judging.Unlock()
		doc := one.judge()
		r.masker, r.maskNames, r.graphErr, r.stateResources = one.masker, one.maskNames, one.graphErr, one.stateResources
		done++
		progress()
		return doc
	})
	for _, text := range heard.ofAll(len(accounts)) {
		r.Observer.Warn(text)
	}
	return docs
}

// addUnreadAccounts gives each failed account one gap, in place of those that only say it was not listed.
func (r *readings) addUnreadAccounts(doc *result.Document) {
	var gaps []result.Gap
	if r.unlisted != nil {
		gaps = append(gaps, r.unlisted.Gap(phrase.New("organization-accounts", "the organization's accounts")))
	}
	for _, a := range r.accounts {
		if a.fault != nil {
			gap := a.fault.Gap(phrase.New("account", "account %s", a.ID))
			gap.Account = a.ID
			doc.Gaps = slices.DeleteFunc(doc.Gaps, func(g result.Gap) bool { return g.Identity.Scope == gap.Identity.Scope && g.Account == a.ID })
			gaps = append(gaps, gap)
		}
	}
	if len(gaps) == 0 {
		return
	}
	blinded := slices.DeleteFunc([]result.CheckName{result.CheckInventory, result.CheckCredentials, result.CheckSecrets, result.CheckBackend},
		func(name result.CheckName) bool { return !r.wants(name) })
	for i := range doc.Scope.Checks {
		if check := &doc.Scope.Checks[i]; check.Outcome == result.Complete && slices.Contains(blinded, check.Name) {
			check.Outcome = result.Partial
		}
	}
	added := &result.Document{}
	addGaps(added, append(blinded, result.CheckStates)[0], gaps...)
	redact(added, r.masker.Redact)
	finish(added)
	r.acceptGaps(added)
	doc.Gaps = append(added.Gaps, doc.Gaps...)
}

// warnings is an Observer that collects what the accounts' runs warn of.
type warnings struct {
	silent
	mu    sync.Mutex
	texts []string
}

func (w *warnings) Warn(text string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.texts = append(w.texts, text)
}

// ofAll returns those that every account gave: an ignore rule that is idle in one may be needed in another.
func (w *warnings) ofAll(accounts int) (common []string) {
	counts := map[string]int{}
	for _, text := range w.texts {
		if counts[text]++; counts[text] == accounts {
			common = append(common, text)
		}
	}
	return common
}
