package config

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/takeover/takeover/internal/code/hclfile"
	"github.com/takeover/takeover/internal/text/phrase"
	"github.com/takeover/takeover/pkg/result"
)

const (
	secretForm = `accept "secret" "ADDRESS" { in = "FILE OR STATE", reason = "why" }, each argument on its own line`
	// shortestCommit is as short as git itself abbreviates.
	shortestCommit = 7
)

// AcceptedSecret is a leaked secret that was rotated, or whose risk was accepted.
type AcceptedSecret struct {
	// In is the file or the state's location. Attribute is empty to match any.
	Address, In, Attribute string
	// Commit, or else Version, ties the record to one leak, so that a new one in the same place is not accepted with it.
	Commit, Version string
	Reason          string
	// EvenIfLive covers a value that is known still to work, which "rotated" would be untrue of.
	EvenIfLive bool
}

// Covers reports whether the record is about a row.
func (a AcceptedSecret) Covers(row *result.Secret) bool {
	return a.Address == row.Address && (a.In == row.File || row.File == "" && a.In == row.State) &&
		(a.Attribute == "" || a.Attribute == row.Attribute) && a.Version == row.Version &&
		(a.Commit == "") == (row.Commit == "") && strings.HasPrefix(row.Commit, a.Commit)
}

func (c *Config) addAcceptedSecret(block *hclsyntax.Block) *hclfile.Problem {
	values, problem := arguments(block, secretForm, "in", "attribute", "commit", "version", "even_if", "reason")
	if problem != nil {
		return problem
	}
	accepted := AcceptedSecret{
		block.Labels[1], values["in"], values["attribute"], strings.ToLower(values["commit"]), values["version"],
		values["reason"], values["even_if"] == "live",
	}
	switch line := block.TypeRange.Start.Line; {
	case accepted.In == "":
		return invalid(line, phrase.New("config.secret-place", "accepts a secret without saying which file or state it is in"), secretForm)
	case values["even_if"] != "" && !accepted.EvenIfLive:
		return invalid(line, phrase.New("config.even-if", "accepts a secret with an unknown even_if"), `even_if = "live"`)
	case accepted.Commit != "" && len(accepted.Commit) < shortestCommit:
		return invalid(line, phrase.New("config.short-commit", "accepts a secret at a commit of fewer than seven digits"),
			`commit = "HASH", as takeover secrets prints it`)
	}
	c.AcceptedSecrets = append(c.AcceptedSecrets, accepted)
	return nil
}
