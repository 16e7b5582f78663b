package terminal

import (
	"testing"

	"github.com/takeover/takeover/internal/report/page"
)

func TestColumnsAlignByDisplayWidth(t *testing.T) {
	table := page.Table{Bare: true, Columns: []page.Column{{}, {Number: true}, {}}, Rows: [][]page.Text{
		{page.Words("日本語"), page.Words("1"), page.Words("x")},
		{page.Words("a").In(page.Good), page.Words("1,000"), nil},
		{nil, nil, page.Words("é b")},
	}}
	want := "日本語      1  x\n\x1b[32ma\x1b[0m       1,000\n               é b\n"
	if got := (Screen{Color: true}).Render([]page.Block{table}); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
