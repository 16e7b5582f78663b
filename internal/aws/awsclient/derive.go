package awsclient

import (
	"cmp"
	"context"
	"slices"

	"github.com/aws/smithy-go/middleware"

	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/text/shell"
)

// Identity is how a backend signs in. It has no field for a key: one that is written in a repository is never used.
type Identity struct {
	Profile, RoleARN, ExternalID string
	// Region is used to sign in when nothing else names one.
	Region string
	// Foreign is for a store that may not be AWS, so that STS is not asked whose
	// the credentials are. The session then names no account.
	Foreign bool
}

// Derive signs in as a backend would, under the guard that options describe.
// Without a profile of its own it starts from the run's session, which may be nil.
func Derive(ctx context.Context, run *Session, options Options, own Identity) (*Session, *cloud.Fault) {
	options.Region = cmp.Or(own.Region, options.Region)
	if own.Profile != "" && own.Profile != options.Profile {
		run, options.Profile, options.RoleARN = nil, own.Profile, ""
	}
	if run == nil {
		cfg, err := configure(ctx, options)
		if err != nil {
			return nil, signInFault(err, options)
		}
		run = &Session{Credentials: options.credentials(), config: cfg}
	}
	cfg, printed := run.config.Copy(), run.Credentials
	if own.RoleARN != "" && own.RoleARN != options.RoleARN {
		options.RoleARN = own.RoleARN
		assume(&cfg, own.RoleARN, own.ExternalID)
		printed = printed.Assuming(shell.Role{ARN: own.RoleARN, NeedsExternalID: own.ExternalID != ""})
	}
	if !own.Foreign {
		return verify(ctx, cfg, options, printed)
	}
	if _, err := cfg.Credentials.Retrieve(ctx); err != nil {
		return nil, signInFault(err, options)
	}
	return &Session{Partition: "aws", Credentials: printed, config: cfg}, nil
}

// Enter assumes options.RoleARN from this session, to read another account. AWS keeps its
// quotas by account, so the new session has budgets of its own. It shares no replies with this one.
func (s *Session) Enter(ctx context.Context, options Options) (*Session, *cloud.Fault) {
	cfg := s.config.Copy()
	protect(&cfg, options)
	assume(&cfg, options.RoleARN, "")
	return verify(ctx, cfg, options, s.Credentials.Assuming(shell.Role{ARN: options.RoleARN}))
}

// Adjusted returns a session whose clients have their options changed, as in aws.Config.ServiceOptions.
func (s *Session) Adjusted(adjust func(serviceID string, options any)) *Session {
	derived := *s
	derived.config.ServiceOptions = append(slices.Clip(s.config.ServiceOptions), adjust)
	return &derived
}

// Without returns a session that sends nothing to one service, and fails its calls with the fault.
func (s *Session) Without(serviceID string, why *cloud.Fault) *Session {
	refuse := middleware.InitializeMiddlewareFunc("Without"+serviceID,
		func(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (middleware.InitializeOutput,
			middleware.Metadata, error) {
			if middleware.GetServiceID(ctx) == serviceID {
				return middleware.InitializeOutput{}, middleware.Metadata{}, why
			}
			return next.HandleInitialize(ctx, in)
		})
	derived := *s
	derived.config.APIOptions = append(slices.Clip(s.config.APIOptions), func(stack *middleware.Stack) error {
		return stack.Initialize.Add(refuse, middleware.Before)
	})
	return &derived
}
