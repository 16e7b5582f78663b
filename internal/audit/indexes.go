package audit

import (
	"context"
	"errors"
	"fmt"

	"github.com/takeover/takeover/internal/audit/merge"
	"github.com/takeover/takeover/internal/aws/awsclient"
	"github.com/takeover/takeover/internal/aws/catalog"
	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/aws/index"
	"github.com/takeover/takeover/internal/check/access"
	"github.com/takeover/takeover/internal/text/phrase"
	"github.com/takeover/takeover/pkg/result"
)

func (o *Options) validateIndex() error {
	switch {
	case o.Index == nil:
		return nil
	case o.Importing || o.Recovering:
		return errors.New("an import needs each service's own listing, not an index's: leave out --listing")
	case o.manyAccounts():
		return errors.New("--listing reads the accounts that its index holds: leave out --org and --accounts, or --listing")
	case o.Offline:
		return errors.New("--listing reads AWS, which --offline forbids: leave one of them out")
	case o.Deep:
		return errors.New("--deep asks each service for settings that an index lacks: leave out --deep or --listing")
	}
	return nil
}

// listingOperations are the calls that list resources, from the index or else from each service.
func (o *Options) listingOperations(selection cloud.Selection) []awsclient.Operation {
	if o.Index != nil {
		return o.Index.Operations()
	}
	return catalog.Operations(selection)
}

func (r *readings) readIndex(ctx context.Context) {
	r.indexed, r.regionGaps = index.Read(ctx, r.session, *r.Index, index.Options{
		Types: catalog.Types(), Selection: r.selection, Regions: r.Regions, StateResources: r.stateResources,
		Progress: func(items int) { r.Observer.Progress(fmt.Sprintf("Reading %s: %d items", r.Index, items)) },
	})
}

// judgeIndexed judges each account that the index holds, and joins the results.
// All but the inventory was read in the run's own account alone.
func (r *readings) judgeIndexed(ctx context.Context) (*result.Document, error) {
	r.Observer.Progress("Judging")
	shared, heard := *r, &warnings{}
	shared.Observer = heard
	var docs []*result.Document
	for _, estate := range r.indexed {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		one := shared
		if one.estate = estate; estate.Account != r.session.Account {
			one.session, one.keys, one.signIns, one.regionGaps = nil, access.Keys{}, signIns{}, nil
			one.noSession = &cloud.Fault{Class: cloud.NoSession, Reason: phrase.New("account.only-indexed", "account %s was read only through %s", estate.Account, estate.Index),
				Fix: "run with --org or --accounts instead of --listing"}
		}
		docs = append(docs, one.judge())
		r.masker, r.maskNames, r.graphErr = one.masker, one.maskNames, one.graphErr
	}
	for _, text := range heard.ofAll(len(docs)) {
		r.Observer.Warn(text)
	}
	doc, err := merge.Documents(docs)
	if err != nil {
		return nil, fmt.Errorf("joining the results of the index's accounts: %w", err)
	}
	return doc, nil
}
