package view

import (
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/render/page"
	"github.com/takeover/takeover/pkg/result"
)

// access has the sections on who signs in, or none if the document does not say.
func (v view) access(level int) []page.Block {
	if v.Access == nil {
		return nil
	}
	return slices.Concat(
		section(level, counted("Users", len(v.Access.Users)), append([]page.Block{v.rootUser()}, v.users()...)),
		section(level, "How CI signs in", v.pipelines()))
}

func (v view) rootUser() page.Paragraph {
	root := v.Access.Root
	if root == nil {
		return page.Paragraph(page.Words("The root user was not checked.").In(page.Warn))
	}
	guard := either(when(root.MFA, page.Words("MFA")), page.Words("no MFA").In(page.Bad))
	if root.Password != nil && !*root.Password {
		guard = page.Words("no password")
	}
	keys := either(when(root.AccessKeys, page.Words("an access key").In(page.Bad)), page.Words("no access key"))
	return page.Paragraph(page.Join("", page.Join(" ", page.Words("The root user has"), guard, page.Words("and"), keys), page.Words(".")))
}

func (v view) users() []page.Block {
	if len(v.Access.Users) == 0 {
		return v.none("IAM users", result.CheckCredentials)
	}
	unknown := page.Words("unknown").In(page.Warn)
	powers := map[result.Power]page.Text{
		result.PowerFull: page.Words("everything").In(page.Bad), result.PowerWrite: page.Words("yes"),
		result.PowerNoWrite: page.Words("no"), result.PowerUnknown: unknown,
	}
	columns := []page.Column{{Name: "User"}, {Name: "Console"}, {Name: "Can write"}, {Name: "Through"}, {Name: "Notes"}}
	blocks := table(v, v.Access.Users, v.limits.rows, columns, func(u result.User) []page.Text {
		console := unknown
		switch {
		case u.Console == nil:
		case !*u.Console:
			console = page.Words("no")
		case u.MFA == nil:
			console = page.Words("yes, MFA unknown").In(page.Warn)
		default:
			console = either(when(*u.MFA, page.Words("with MFA")), page.Words("without MFA").In(page.Bad))
		}
		return []page.Text{page.Literal(u.Name), console, powers[u.Power], page.Words(strings.Join(u.Through, ", ")), page.Words(strings.Join(u.Notes, "; "))}
	})
	caveat := "People who sign in through a role, as with IAM Identity Center, are not listed."
	if !v.Access.ReportedAt.IsZero() {
		caveat = "Passwords and MFA are from IAM's credential report, which may be four hours old. " + caveat
	}
	return append(blocks, page.Paragraph(page.Words(caveat).In(page.Faint)))
}

func (v view) pipelines() []page.Block {
	ways := map[result.SignIn]page.Text{
		result.SignInOIDC: page.Words("OIDC"), result.SignInKey: page.Words("long-lived key").In(page.Bad), result.SignInUnknown: page.Words("unknown").In(page.Warn),
	}
	columns := []page.Column{{Name: "File"}, {Name: "Signs in with"}, {Name: "Inferred because"}}
	blocks := table(v, v.Access.CI, v.limits.rows, columns, func(p result.Pipeline) []page.Text {
		return []page.Text{position(p.File, p.Line), ways[p.SignIn], page.Words(p.Evidence)}
	})
	if len(blocks) == 0 {
		blocks = say("Not known: no CI file that was read shows a use of AWS.")
	}
	var issuers []page.Text
	for _, issuer := range first(v.Access.OIDCProviders, v.limits.folded) {
		issuers = append(issuers, page.Literal(issuer))
	}
	switch {
	case v.Access.OIDCProviders == nil:
		return append(blocks, page.Paragraph(page.Words("The account's OIDC providers were not checked.").In(page.Warn)))
	case len(issuers) == 0:
		return append(blocks, say("The account has no OIDC provider, so no pipeline signs in to it that way.")...)
	}
	blocks = append(blocks, page.Paragraph(page.Labelled("The account's OIDC providers:", page.Join(", ", issuers...))))
	return append(blocks, v.more(len(v.Access.OIDCProviders)-len(issuers))...)
}
