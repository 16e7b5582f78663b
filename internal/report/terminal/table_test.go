package terminal

import (
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/report/page"
)

func TestLongTablesAreLaidOutAsShortOnes(t *testing.T) {
	columns := []page.Column{{}, {Number: true}, {}}
	grid := [][]string{{"日本語", "1", "x"}, {Screen{Color: true}.paint("a", cyan), "1,000", ""}, {"", "", "é b"}}
	want, err := align(columns, grid)
	if err != nil {
		t.Fatal(err)
	}
	for i, got := range pad(columns, grid) {
		// tablewriter repeats the reset after padding, which shows as nothing.
		if unpadded(got) != strings.ReplaceAll(unpadded(want[i]), " "+reset, " ") {
			t.Errorf("got %q, want %q", got, want[i])
		}
	}
}
