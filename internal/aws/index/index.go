// Package index reads the listing from an index that AWS already keeps, a Config
// aggregator or Resource Explorer, instead of from each service.
package index

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/takeover/takeover/internal/aws/awsclient"
	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/text/phrase"
	"github.com/takeover/takeover/pkg/result"
)

// Source is an index. It is Resource Explorer unless it has an Aggregator.
type Source struct {
	// Aggregator is the name of a Config aggregator.
	Aggregator string
	// View is the ARN of a Resource Explorer view; empty for the default one.
	View string
}

var aggregatorName = regexp.MustCompile(`^[\w-]{1,256}$`)

// Parse reads the value of --listing.
func Parse(text string) (Source, error) {
	kind, name, named := strings.Cut(text, ":")
	view, _ := arn.Parse(name)
	switch {
	case kind == "config" && aggregatorName.MatchString(name):
		return Source{Aggregator: name}, nil
	case kind == "explorer" &&
		(!named || view.Service == "resource-explorer-2" && cloud.IsRegion(view.Region) && strings.HasPrefix(view.Resource, "view/")):
		return Source{View: name}, nil
	}
	return Source{}, errors.New("it names no index: write config:AGGREGATOR_NAME, explorer or explorer:VIEW_ARN")
}

// Flag returns the value of --listing that names the index.
func (s Source) Flag() string {
	if s.Aggregator != "" {
		return "config:" + s.Aggregator
	}
	return strings.TrimSuffix("explorer:"+s.View, ":")
}

// String names the index in a sentence.
func (s Source) String() string { return s.name().String() }

func (s Source) name() phrase.Phrase {
	if s.Aggregator != "" {
		return phrase.New("aggregator", "Config aggregator %s", s.Aggregator)
	}
	return phrase.New("explorer", "Resource Explorer")
}

// Operations returns the calls that reading the index may make.
func (s Source) Operations() []awsclient.Operation {
	if s.Aggregator != "" {
		return []awsclient.Operation{"config:DescribeConfigurationAggregatorSourcesStatus", "config:SelectAggregateResourceConfig"}
	}
	return []awsclient.Operation{"resource-explorer-2:GetView", "resource-explorer-2:ListIndexes", "resource-explorer-2:ListResources"}
}

// Options say what to keep of an index.
type Options struct {
	Types     cloud.Types
	Selection cloud.Selection
	// Regions defaults to all that the index holds.
	Regions []string
	// StateResources give a type and key to the ARNs that states hold.
	StateResources []cloud.StateResource
	// Progress, which may be nil, is told after each page how many items have been read.
	Progress func(items int)
}

// Read returns the listings of each account that the index holds, and for the
// session's in any case, in the order of their IDs. What fails is a gap.
func Read(ctx context.Context, session *awsclient.Session, source Source, options Options) ([]*cloud.Listings, []result.Gap) {
	c := newCollector(source, options)
	if source.Aggregator != "" {
		c.readConfig(ctx, session)
	} else {
		c.readExplorer(ctx, session)
	}
	return c.finish(session.Account)
}
