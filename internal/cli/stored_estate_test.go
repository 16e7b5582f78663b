package cli

import (
	"bytes"
	"crypto/sha256"
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/takeover/takeover/internal/aws/replay"
	"github.com/takeover/takeover/pkg/result"
)

// storedEstate is a repository and an account that are the same in every run, as testdata/stored/README.md describes.
type storedEstate struct {
	t               *testing.T
	dir, packageDir string
	files           map[string][]byte
	// commands holds the lines of the archive's header by their first word.
	commands map[string][]string
	// placeholders holds the placeholder of each made-up credential.
	placeholders map[string]string
}

func newStoredEstate(t *testing.T, input string) *storedEstate {
	e := &storedEstate{t: t, dir: filepath.Join(t.TempDir(), "estate"), commands: map[string][]string{}, placeholders: map[string]string{}}
	e.packageDir, _ = os.Getwd()
	e.files = e.archive(input)
	for line := range strings.Lines(string(e.files[""])) {
		word, rest, _ := strings.Cut(strings.TrimSpace(line), ": ")
		e.commands[word] = append(e.commands[word], rest)
	}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); regexp.MustCompile(`^(AWS|TF|GIT)_`).MatchString(name) {
			t.Setenv(name, "")
			_ = os.Unsetenv(name)
		}
	}
	for name, value := range map[string]string{
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_REGION": "eu-west-1", "HOME": t.TempDir(),
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_CEILING_DIRECTORIES": filepath.Dir(e.dir),
		"GIT_AUTHOR_DATE": "2024-01-02T03:04:05Z", "GIT_COMMITTER_DATE": "2024-01-02T03:04:05Z",
	} {
		t.Setenv(name, value)
	}
	if committed := withPrefix(e.files, "committed/"); len(committed) > 0 {
		e.write(committed)
		e.git("init", "-q")
		e.git("add", "-Af")
		e.git("-c", "user.name=Operations", "-c", "user.email=ops@example.com", "commit", "-qm", "Start")
	}
	e.write(withPrefix(e.files, "repo/"))
	t.Chdir(e.dir)
	return e
}

func (e *storedEstate) git(args ...string) {
	if out, err := exec.CommandContext(e.t.Context(), "git", append([]string{"-C", e.dir}, args...)...).CombinedOutput(); err != nil {
		e.t.Fatalf("git %v: %v: %s", args, err, out)
	}
}

var storedPlaceholder = regexp.MustCompile(`\{\{(secret|key-id|repeat|hex) (.*?)\}\}`)

// archive returns the files of a txtar with their placeholders filled, and its header under the name "".
func (e *storedEstate) archive(name string) map[string][]byte {
	archive, err := txtar.ParseFile(filepath.Join(e.packageDir, name))
	if err != nil {
		e.t.Fatal(err)
	}
	files := map[string][]byte{"": archive.Comment}
	for _, file := range archive.Files {
		files[file.Name] = storedPlaceholder.ReplaceAllFunc(file.Data, e.fill)
	}
	return files
}

func (e *storedEstate) fill(placeholder []byte) []byte {
	parts := storedPlaceholder.FindStringSubmatch(string(placeholder))
	sum := sha256.Sum256(placeholder)
	var value string
	switch parts[1] {
	case "repeat":
		count, text, _ := strings.Cut(parts[2], " ")
		n, _ := strconv.Atoi(count)
		return bytes.Repeat([]byte(text), n)
	case "hex":
		data, _ := hex.DecodeString(parts[2])
		return data
	case "key-id":
		value = "AKIA" + base32.StdEncoding.EncodeToString(sum[:])[:16]
	default:
		value = strings.NewReplacer("+", "x", "/", "7").Replace(base64.StdEncoding.EncodeToString(sum[:30]))
	}
	e.placeholders[value] = parts[0]
	return []byte(value)
}

func (e *storedEstate) unfill(data []byte) []byte {
	for value, placeholder := range e.placeholders {
		data = bytes.ReplaceAll(data, []byte(value), []byte(placeholder))
	}
	return data
}

func withPrefix(files map[string][]byte, prefix string) map[string][]byte {
	under := map[string][]byte{}
	for name, data := range files {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			under[rest] = data
		}
	}
	return under
}

func (e *storedEstate) write(files map[string][]byte) { writeFiles(e.t, e.dir, files) }

func writeFiles(t *testing.T, dir string, files map[string][]byte) {
	for name, data := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// account replays the replies under aws/, with those under the directory named by overlay in their place.
func (e *storedEstate) account(overlay string) http.RoundTripper {
	files := withPrefix(e.files, "aws/")
	if overlay != "" {
		maps.Copy(files, withPrefix(e.files, overlay+"/"))
	}
	replies := fstest.MapFS{}
	for name, data := range files {
		replies[name] = &fstest.MapFile{Data: data}
	}
	transport, err := replay.Load(replies, replay.Options{})
	if err != nil {
		e.t.Fatal(err)
	}
	return transport
}

// run returns a command's output. A first word such as @denied names an overlay of replies.
func (e *storedEstate) run(command string) []byte {
	args, overlay := strings.Fields(command), ""
	if name, ok := strings.CutPrefix(args[0], "@"); ok {
		args, overlay = args[1:], name
	}
	var out, errs bytes.Buffer
	a := &app{Streams: Streams{In: strings.NewReader(""), Out: &out, Err: &errs}, transport: e.account(overlay)}
	if code := a.run(e.t.Context(), args); code != exitRan {
		e.t.Fatalf("takeover %s: exit %d: %s", command, code, &errs)
	}
	return out.Bytes()
}

func (e *storedEstate) document(command string) *result.Document {
	var doc result.Document
	if err := json.Unmarshal(e.run(command+" --format json"), &doc); err != nil {
		e.t.Fatalf("takeover %s: %v", command, err)
	}
	return &doc
}

func (e *storedEstate) manifest(command string) []byte {
	to := e.t.TempDir()
	e.run(command + " --to " + to)
	names, _ := filepath.Glob(filepath.Join(to, "*", "manifest.json"))
	if len(names) != 1 {
		e.t.Fatalf("the backup has the manifests %v", names)
	}
	data, _ := os.ReadFile(names[0])
	return data
}
