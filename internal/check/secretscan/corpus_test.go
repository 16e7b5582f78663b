package secretscan_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/hex"
	"encoding/pem"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

// innermost matches a call such as «base64 text» that holds no other.
var innermost = regexp.MustCompile(`«(\w+) ([^«»]*)»`)

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

// expand makes a sample's values from a seed. testdata/corpus/README.md has the notation.
func expand(sample, seed string) string {
	random := generated(seed) + generated(seed+"+")
	short := random[:3] + "7!" + random[3:8]
	values := []string{random[:32], random[:36], random[:40], short, hex.EncodeToString([]byte(random))[:32]}
	text := strings.NewReplacer("@R32", values[0], "@R36", values[1], "@R40", values[2], "@PW", short, "@HEX", values[4], "¶", "\n", "¦", "").Replace(sample)
	for innermost.MatchString(text) {
		text = innermost.ReplaceAllStringFunc(text, func(call string) string {
			switch parts := innermost.FindStringSubmatch(call); parts[1] {
			case "q":
				return quote(parts[2])
			case "base64":
				return base64.StdEncoding.EncodeToString([]byte(parts[2]))
			case "gzip":
				return gzipped(parts[2])
			default:
				return string(pem.EncodeToMemory(&pem.Block{Type: parts[2], Bytes: []byte(random)}))
			}
		})
	}
	return text
}

// TestCorpus prints its figures under -v.
func TestCorpus(t *testing.T) {
	var all struct{ planted, found, decoys, flagged int }
	for _, part := range []string{"first", "second", "third"} {
		data, err := os.ReadFile("testdata/corpus/" + part + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		before := all
		for n, line := range strings.Split(strings.TrimSpace(string(data)), "\n") {
			fields := strings.SplitN(line, " ", 3)
			resourceType, marks, _ := strings.Cut(fields[1], "!")
			attributes := expand(fields[2], fmt.Sprint(part, n))
			rows := judgeText(t, stateText("l", resource(resourceType+".x", attributes, strings.Fields(marks)...))).Secrets
			planted, listed := fields[0] == "secret", len(rows) > 0
			switch {
			case planted && listed:
				all.planted, all.found = all.planted+1, all.found+1
			case planted:
				all.planted++
				t.Logf("missed %s.txt:%d %s", part, n+1, resourceType)
			case listed:
				all.decoys, all.flagged = all.decoys+1, all.flagged+1
				t.Logf("flagged %s.txt:%d %s %s", part, n+1, resourceType, rows[0].Attribute)
			default:
				all.decoys++
			}
		}
		t.Logf("%s part: found %d of %d secrets, flagged %d of %d decoys", part,
			all.found-before.found, all.planted-before.planted, all.flagged-before.flagged, all.decoys-before.decoys)
	}
	if all.found*100 < all.planted*97 || all.flagged*100 > all.decoys*2 {
		t.Errorf("below the target of 97%% found and 2%% flagged: %+v", all)
	}
}
