// Package awsclient is the only way to AWS. It finds credentials, refuses every
// call that was not declared, paces and retries the rest, and classes errors.
package awsclient

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/logging"
	"github.com/aws/smithy-go/middleware"

	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/text/phrase"
	"github.com/takeover/takeover/internal/text/shell"
)

// DefaultTimeout is how long an endpoint may stay silent before it counts as hung.
const DefaultTimeout = 15 * time.Second

// Options say whose credentials to use, and for what.
type Options struct {
	Profile, RoleARN string
	// Region is used to sign in when neither the environment nor the profile names one.
	Region string
	// Allowed are the only operations that the session will send.
	Allowed []Operation
	// Timeout overrides DefaultTimeout.
	Timeout time.Duration
	// Transport stands in for the network, for the demo and tests. With it, the
	// user's credentials and AWS settings are not read, and calls are not paced.
	Transport http.RoundTripper
}

// Session is a verified identity in one account.
type Session struct {
	Account   string
	Partition string
	// Caller is the ARN of the identity.
	Caller string
	// Credentials say how a printed command signs in as the same identity.
	Credentials shell.Credentials
	config      aws.Config
}

// Operations are the calls that Connect itself may make.
var Operations = []Operation{"sts:GetCallerIdentity", "sts:AssumeRole"}

// Offline is the fault to report for whatever --offline leaves unread.
var Offline = &cloud.Fault{Class: cloud.NoSession, Reason: phrase.New("offline", "--offline was given"),
	Fix: "run without --offline, with AWS credentials"}

// Connect signs in. A fault says plainly what is wrong with the credentials.
func Connect(ctx context.Context, options Options) (*Session, *cloud.Fault) {
	cfg, err := configure(ctx, options)
	if err != nil {
		return nil, signInFault(err, options)
	}
	return verify(ctx, cfg, options, options.credentials())
}

// configure returns the guarded configuration, and sends nothing.
func configure(ctx context.Context, options Options) (aws.Config, error) {
	cfg, err := load(ctx, options)
	if err != nil {
		return cfg, err
	}
	if cfg.Region == "" {
		cfg.Region = "us-east-1"
	}
	cfg.Logger = logging.Nop{}
	cfg.RetryMaxAttempts = 0
	cfg.Retryer = newRetryer
	protect(&cfg, options)
	if options.RoleARN != "" {
		assume(&cfg, options.RoleARN, "")
	}
	return cfg, nil
}

// protect replaces a configuration's middleware with a guard, checks of the replies and budgets of its own.
func protect(cfg *aws.Config, options Options) {
	cfg.APIOptions = []func(*middleware.Stack) error{newGuard(options).install, newPageCounter().install, checkReplies}
	if options.Transport == nil {
		cfg.APIOptions = append(cfg.APIOptions, newPacer().install)
	}
}

func assume(cfg *aws.Config, role, externalID string) {
	cfg.Credentials = aws.NewCredentialsCache(stscreds.NewAssumeRoleProvider(sts.NewFromConfig(*cfg), role,
		func(o *stscreds.AssumeRoleOptions) {
			o.RoleSessionName = "takeover"
			if externalID != "" {
				o.ExternalID = &externalID
			}
		}))
}

func verify(ctx context.Context, cfg aws.Config, options Options, printed shell.Credentials) (*Session, *cloud.Fault) {
	if _, err := cfg.Credentials.Retrieve(ctx); err != nil {
		return nil, signInFault(err, options)
	}
	identity, err := sts.NewFromConfig(cfg).GetCallerIdentity(ctx, nil)
	if err != nil {
		return nil, signInFault(err, options)
	}
	caller, err := arn.Parse(aws.ToString(identity.Arn))
	if err != nil {
		return nil, signInFault(phrase.New("sign-in.no-caller", "STS did not name the caller"), options)
	}
	if caller.Partition != "aws" {
		printed.Region = cfg.Region
	}
	return &Session{
		Account: aws.ToString(identity.Account), Partition: caller.Partition, Caller: caller.String(),
		Credentials: printed, config: cfg,
	}, nil
}

func load(ctx context.Context, options Options) (aws.Config, error) {
	timeout := options.Timeout
	if timeout <= 0 {
		timeout = DefaultTimeout
	}
	if options.Transport != nil {
		return aws.Config{
			Region:      options.Region,
			Credentials: credentials.NewStaticCredentialsProvider("example", "example", ""),
			HTTPClient:  watch(transportClient{options.Transport}, timeout),
		}, nil
	}
	cfg, err := config.LoadDefaultConfig(ctx,
		config.WithSharedConfigProfile(options.Profile),
		config.WithDefaultRegion(options.Region),
		config.WithHTTPClient(newHTTPClient()),
		config.WithLogger(logging.Nop{}),
		config.WithAssumeRoleCredentialOptions(func(o *stscreds.AssumeRoleOptions) { o.TokenProvider = askForMFACode }))
	if err != nil {
		return cfg, err
	}
	cfg.HTTPClient = watch(cfg.HTTPClient, timeout)
	return cfg, nil
}

// Config returns the guarded configuration for clients in a region. An empty
// region stands for the one that serves the partition's global services.
func (s *Session) Config(region string) aws.Config {
	cfg := s.config.Copy()
	cfg.Region = region
	if region == "" {
		cfg.Region = s.GlobalRegion()
	}
	return cfg
}

// HomeRegion is the region of the user's profile or environment.
func (s *Session) HomeRegion() string { return s.config.Region }

// GlobalRegion is the region that serves the partition's global services.
func (s *Session) GlobalRegion() string {
	switch s.Partition {
	case "aws":
		return "us-east-1"
	case "aws-cn":
		return "cn-northwest-1"
	case "aws-us-gov":
		return "us-gov-west-1"
	}
	return s.config.Region
}

// CustomEndpoint reports whether the user pointed the SDK at an endpoint of
// their own, where a bucket's name cannot be expected to resolve as a host.
func (s *Session) CustomEndpoint(ctx context.Context, serviceID string) bool {
	type source interface {
		GetServiceBaseEndpoint(context.Context, string) (string, bool, error)
	}
	return s.config.BaseEndpoint != nil || slices.ContainsFunc(s.config.ConfigSources, func(candidate any) bool {
		endpoints, ok := candidate.(source)
		if ok {
			_, ok, _ = endpoints.GetServiceBaseEndpoint(ctx, serviceID)
		}
		return ok
	})
}
