package marker_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/takeover/takeover/internal/report/marker"
)

var (
	since = time.Date(2025, 3, 4, 0, 0, 0, 0, time.UTC)
	roots = marker.Part{Name: "roots", Body: "app\nnetwork\n"}
	gaps  = marker.Part{Name: "gaps", Body: "none\n"}
)

func open(t *testing.T, text string) *marker.File {
	t.Helper()
	file, err := marker.Open([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func save(t *testing.T, file *marker.File, parts ...marker.Part) string {
	t.Helper()
	data, err := file.Update(parts, since)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func update(t *testing.T, text string, parts ...marker.Part) string {
	t.Helper()
	return save(t, open(t, text), parts...)
}

func unchanged(line string) string { return line }

func TestUpdateChangesOnlyTheParts(t *testing.T) {
	newer := marker.Part{Name: "roots", Body: "app\ndns\n"}
	got := update(t, "# Ours\n"+update(t, "", roots)+"Our notes, with no line end", newer)
	if want := "# Ours\n" + update(t, "", newer) + "Our notes, with no line end"; got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	if date, found := open(t, got).Since(); !found || !date.Equal(since) {
		t.Errorf("the date is %v", date)
	}
}

func TestAnAbsentPartGoesBeforeTheNextOne(t *testing.T) {
	if got := open(t, update(t, update(t, "", gaps), roots, gaps)).Names(); !slices.Equal(got, []string{"roots", "gaps"}) {
		t.Errorf("the parts are %v", got)
	}
}

func TestANoteInsideAPartIsNeverLost(t *testing.T) {
	edited := strings.Replace(update(t, "", roots), "app\n", "app\nask Sam\n", 1)
	if got := open(t, edited).Lines("roots"); slices.Contains(got, "ask Sam") || !slices.Contains(got, "network") {
		t.Errorf("the generated lines are %q", got)
	}
	if got := open(t, edited).Outdated([]marker.Part{roots, gaps}, unchanged); !slices.Equal(got, []string{"gaps"}) {
		t.Errorf("the outdated parts are %v", got)
	}
	removed, rewritten := open(t, edited), open(t, edited)
	removed.Remove("roots")
	rewritten.Rewrite("roots", strings.ToUpper)
	for name, text := range map[string]string{
		"updated": update(t, edited, roots), "removed": save(t, removed), "rewritten": save(t, rewritten, roots),
	} {
		if !strings.HasSuffix(text, "above:_\n\nask Sam\n") || strings.Contains(text, "NETWORK") {
			t.Errorf("%s:\n%s", name, text)
		}
	}
}

func TestABodyCannotEndItsPart(t *testing.T) {
	text := update(t, "", marker.Part{Name: "roots", Body: "<!-- takeover:end v1 roots -->\nrest\n"})
	if got := open(t, text).Lines("roots"); !slices.Contains(got, "rest") {
		t.Errorf("the part holds %q", got)
	}
}

func TestEncodingsAreKept(t *testing.T) {
	for name, saved := range map[string]string{
		"a code page": "caf\xe9\n", "a code page after a UTF-8 mark": "\xef\xbb\xbfcaf\xe9\n",
		"UTF-16LE": "\xff\xfe\xe9\x00\n\x00", "UTF-16BE": "\xfe\xff\x00\xe9\x00\n", "a mark alone": "\xff\xfe",
	} {
		text := update(t, saved, roots)
		if !strings.HasPrefix(text, saved) || !open(t, text).Has("roots") {
			t.Errorf("%s became %q", name, text)
		}
	}
}

func TestOpenRefusesWhatItCouldDamage(t *testing.T) {
	text := update(t, "", roots)
	begin, rest, _ := strings.Cut(text, "\n")
	for damaged, want := range map[string]string{
		begin:                                    "line 1: part \"roots\" begins, but has no end marker",
		rest:                                     "has no begin marker",
		text + text:                              "already began on line 1",
		strings.ReplaceAll(text, " v1 ", " v2 "): "upgrade takeover",
		strings.Replace(text, "sum=", "sum=x", 1):       "the marker is damaged",
		strings.Replace(text, "2025-03-04", "March", 1): "not a date",
		"a\x00b\x00":       "save it as UTF-8",
		"\xff\xfe\x00\xd8": "save it as UTF-8",
	} {
		if _, err := marker.Open([]byte(damaged)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", damaged, err, want)
		}
	}
}
