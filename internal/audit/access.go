package audit

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/takeover/takeover/internal/check/access"
	"github.com/takeover/takeover/internal/git/checkout"
	"github.com/takeover/takeover/pkg/result"
)

// signIns is what the credentials check reads besides the keys.
type signIns struct {
	account access.Account
	ci      []access.CIFile
	ciGaps  []result.Gap
	readAt  time.Time
}

func (r *readings) readSignIns(ctx context.Context) {
	if !r.wants(result.CheckCredentials) {
		return
	}
	r.signIns.readAt = time.Now()
	if r.session != nil {
		r.signIns.account = access.ReadAccount(ctx, r.session)
	}
	seen := map[string]bool{}
	for _, tree := range r.repository.Trees() {
		// CI's files sit at the top of a checkout, of which the code may be one directory.
		home := r.repository.TreeDir(tree)
		top, _ := checkout.Top(home)
		for _, dir := range []string{home, top} {
			up, err := filepath.Rel(home, dir)
			if err != nil || seen[dir] {
				continue
			}
			seen[dir] = true
			files, gaps := access.ReadCI(dir, filepath.ToSlash(up))
			for _, file := range files {
				file.Path, file.Cited = path.Join(tree.Path, file.Path), path.Join(tree.Name, file.Cited)
				r.signIns.ci = append(r.signIns.ci, file)
			}
			r.signIns.ciGaps = append(r.signIns.ciGaps, inRepository(tree, gaps)...)
		}
	}
}

func (r *readings) judgeSignIns(doc *result.Document) {
	if !r.wants(result.CheckCredentials) {
		return
	}
	var findings []result.Finding
	in := access.Input{
		Account: r.signIns.account, Keys: doc.Credentials, KeysComplete: r.keys.Complete, CI: r.signIns.ci, Now: r.signIns.readAt,
	}
	if r.session != nil {
		in.Credentials = r.session.Credentials
	}
	doc.Access, findings = access.Judge(in)
	addFindings(doc, findings)
	addGaps(doc, result.CheckCredentials, slices.Concat(r.signIns.account.Gaps, r.signIns.ciGaps)...)
}
