package cli_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/cli"
)

type outcome struct {
	stdout, stderr string
	status         int
}

func run(pack check.Pack, stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	status := cli.Main(pack, args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{stdout.String(), stderr.String(), status}
}

// expect checks the status, and that each text is in one of the two streams.
func (o outcome) expect(t *testing.T, status int, texts ...string) outcome {
	t.Helper()
	if o.status != status {
		t.Errorf("got status %d, want %d:\n%s%s", o.status, status, o.stdout, o.stderr)
	}
	for _, text := range texts {
		if !strings.Contains(o.stdout+o.stderr, text) {
			t.Errorf("missing %q in:\n%s%s", text, o.stdout, o.stderr)
		}
	}
	return o
}

func (o outcome) lacks(t *testing.T, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if strings.Contains(o.stdout+o.stderr, text) {
			t.Errorf("found %q in:\n%s%s", text, o.stdout, o.stderr)
		}
	}
}

func decode[T any](t *testing.T, o outcome) T {
	t.Helper()
	var value T
	if err := json.Unmarshal([]byte(o.stdout), &value); err != nil {
		t.Fatalf("%v in:\n%s%s", err, o.stdout, o.stderr)
	}
	return value
}

// inFolder runs the rest of the test in a new folder with the files.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func urnOf(typ, name string) string { return "urn:pulumi:prod::shop::" + typ + "::" + name }

// resource is a resource in state; fields are more members of it.
func resource(typ, name, inputs string, fields ...string) string {
	return fmt.Sprintf(`{"urn": %s, "type": %q, %s}`, quote(urnOf(typ, name)), typ, strings.Join(append(fields, `"inputs": `+inputs), ", "))
}

func export(resources ...string) string {
	return "{\"version\": 3, \"deployment\": {\"resources\": [\n" + strings.Join(resources, ",\n") + "\n]}}"
}

func secret(value string) string {
	return `{"4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270", "plaintext": ` + quote(value) + `}`
}

const encrypted = `{"4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270", "ciphertext": "v1:abc"}`
