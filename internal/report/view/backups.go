package view

import (
	"strings"

	"github.com/takeover/takeover/internal/report/page"
)

func (v view) backups() []page.Block {
	if len(v.Backups) == 0 {
		return say("No state was saved.")
	}
	var blocks []page.Block
	for _, b := range first(v.Backups, v.limits.items) {
		body := []page.Block{page.Paragraph(page.Labelled("Saved as", page.Literal(b.File)))}
		for _, way := range b.Restore {
			body = append(body, page.Paragraph(page.Words(way.When)))
			if len(way.Commands) > 0 {
				body = append(body, page.Code(strings.Join(way.Commands, "\n")))
			}
		}
		blocks = append(blocks, page.Item{Title: page.Literal(b.State), Body: body})
	}
	v.limits.rest = "RESTORE.txt, beside the copies,"
	return append(blocks, v.more(len(v.Backups)-v.limits.items)...)
}
