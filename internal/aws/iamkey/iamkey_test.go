package iamkey

import "testing"

func TestShorten(t *testing.T) {
	const id, temporary = "AK" + "IAZZZZZZZZZZZZ2345", "AS" + "IAZZZZZZZZZZZZ6777"
	for text, want := range map[string]string{
		id:                       "…2345",
		id + "," + temporary:     "…2345,…6777",
		`tags["` + id + `"]`:     `tags["…2345"]`,
		`\n` + id + "/20260101":  `\n…2345/20260101`,
		id + "LONGER":            id + "LONGER",
		"AIDAZZZZZZZZZZZZ2345 x": "AIDAZZZZZZZZZZZZ2345 x",
	} {
		if got := Shorten(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
