package packconfig

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/harness"
)

const (
	vpc      = "urn:pulumi:prod::shop::aws:ec2/vpc:Vpc::main"
	bucket   = "urn:pulumi:prod::shop::aws:s3/bucket:Bucket::<logs>"
	policies = `{"required-tags": {"enforcementLevel": "advisory", "keys": ["Öwner"]}, "all": "mandatory"}`
	second   = `{"version": 2, "policies": ` + policies + `, "exceptions": {
	  "OPS-1": {"reason": "legacy", "match": [{"policies": ["a", "b"], "targets": ["` + vpc + `"]}]}}}`
)

func mustParse(t *testing.T, text string) *File {
	t.Helper()
	file, err := Parse([]byte(text))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return file
}

func TestEveryFormGivesTheSamePolicies(t *testing.T) {
	powerShell, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(policies + "\r\n")
	want := map[string]harness.PolicyConfig{
		"required-tags": {Level: check.Advisory, Settings: map[string]json.RawMessage{"keys": json.RawMessage(`["Öwner"]`)}},
		"all":           {Level: check.Mandatory},
	}
	for text, warning := range map[string]string{
		policies:            "",
		second:              "",
		"\ufeff" + policies: "Pulumi will refuse it",
		powerShell:          "Pulumi will refuse it",
		`{"environments": ["org/tags"], ` + policies[1:]:                       "ESC environments",
		`{"version": 2, "tag-shape": "disabled", "policies":` + policies + `}`: `Pulumi ignores "tag-shape"`,
	} {
		file := mustParse(t, text)
		warnings := strings.Join(file.Warnings, "\n")
		if !reflect.DeepEqual(file.Policies, want) || !strings.Contains(warnings, warning) || (warning == "") != (warnings == "") {
			t.Errorf("%q: got %v with the warnings %q", text, file.Policies, warnings)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	exception := func(body string) string { return `{"version": 2, "exceptions": {"x": ` + body + `}}` }
	for text, want := range map[string]string{
		"```json\n{}\n```":                       "line 1: it has a Markdown fence",
		"{\n  // why\n}":                         "line 2: Pulumi's config is JSON, which has no comments",
		"{\"a\": \"advisory\",\n}":               "line 1: JSON allows no comma here",
		`{“a”: 1}`:                               "straight double quotes",
		`{"a": {"b": "^\d+$"}}`:                  "a backslash",
		"{\"a\": \"\xe9 \"}":                     "not UTF-8",
		`{"a": {"keys": [], "keys": []}}`:        `"keys" is there twice`,
		`{"a": {}`:                               "closing bracket",
		`{} {}`:                                  "after the end",
		`[]`:                                     "must be a JSON object",
		strings.Repeat("[", 100):                 "64 levels",
		strings.Repeat(" ", maxSize+1):           "64 MiB",
		`{"a": "Mandatory"}`:                     `did you mean "mandatory"?`,
		`{"a": true}`:                            "a: it takes a level",
		`{"a": {"enforcementLevel": null}}`:      "a: it takes a level",
		`{"exceptions": {}}`:                     `needs "version": 2`,
		`{"version": 3}`:                         `"version" must be 2`,
		`{"version": "2", "policies": {}}`:       "as a number",
		`{"version": 2, "exception": {}}`:        `did you mean "exceptions"?`,
		`{"version": 3, "deployment": {}}`:       "a stack's state",
		`{"version": 2, "exceptions": {"":{}}}`:  "an ID holds only",
		exception(`{"match": []}`):               `needs a "reason"`,
		exception(`{"reason": "r"}`):             `needs a "match"`,
		exception(`{"reason":"r","match":[{}]}`): "at least one of each",
		exception(`{"reason": "r", "match": [{"policies": ["all"], "targets": ["` + vpc + `"]}]}`): `neither "all"`,
		exception(`{"reason": "r", "match": [{"policies": ["a"], "targets": ["main"]}]}`):          "not a URN",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %q", text, err, want)
		}
	}
}

func TestExceptionsMatchExactly(t *testing.T) {
	exceptions := mustParse(t, second).Exceptions
	if found := exceptions.For("b", vpc); len(found) != 1 || found[0].ID != "OPS-1" || found[0].Reason != "legacy" {
		t.Errorf("got %v", found)
	}
	if exceptions.For("c", vpc) != nil || exceptions.For("a", vpc+"2") != nil {
		t.Error("another policy or URN matched")
	}
}

func add(t *testing.T, text, reason, policy string, targets ...string) string {
	t.Helper()
	written, err := mustParse(t, text).WithExceptions(reason, map[string][]string{policy: targets})
	if err != nil {
		t.Fatal(err)
	}
	return string(written)
}

func TestWritingKeepsOrderSpellingAndLayout(t *testing.T) {
	before := "{\r\n\t\"z\": {\"n\": 1.50, \"s\": \"\\u00e9<\"},\r\n\t\"environments\": [],\r\n\t\"a\": \"advisory\"\r\n}"
	want := strings.ReplaceAll(`{
	"version": 2,
	"environments": [],
	"policies": {
		"z": {
			"n": 1.50,
			"s": "\u00e9<"
		},
		"a": "advisory"
	},
	"exceptions": {
		"baseline": {
			"reason": "old",
			"match": [
				{
					"policies": [
						"a"
					],
					"targets": [
						"`+vpc+`",
						"`+bucket+`"
					]
				}
			]
		}
	}
}
`, "\n", "\r\n")
	if got := add(t, before, "old", "a", bucket, vpc, vpc); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestEachReasonHasItsException(t *testing.T) {
	text := add(t, add(t, add(t, second, "one", "a", bucket), "two", "b", bucket), "one", "c", bucket)
	exceptions := mustParse(t, text).Exceptions
	for policy, id := range map[string]string{"a": "baseline", "b": "baseline-2", "c": "baseline"} {
		if found := exceptions.For(policy, bucket); len(found) != 1 || found[0].ID != id {
			t.Errorf("%s is not excepted by %s alone in:\n%s", policy, id, text)
		}
	}
}

func TestUpdateKeepsLinkAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	folder := t.TempDir()
	target, link := filepath.Join(folder, "shared.json"), filepath.Join(folder, "policy.json")
	if err := errors.Join(os.WriteFile(target, nil, 0o640), os.Symlink(target, link)); err != nil {
		t.Fatal(err)
	}
	if _, err := Update(link, func(*File) ([]byte, error) { return []byte("{}"), nil }); err != nil {
		t.Fatal(err)
	}
	entries, _ := os.ReadDir(folder)
	if info, err := os.Stat(target); err != nil || info.Size() != 2 || info.Mode().Perm() != 0o640 || len(entries) != 2 {
		t.Errorf("got %v, %v, in %v", info, err, entries)
	}
}

// FuzzAddingLosesNothing holds that whatever parses can be written to, and keeps its policies and exceptions.
func FuzzAddingLosesNothing(f *testing.F) {
	for _, seed := range []string{
		"", "null", policies, second, "\ufeff" + second, `{"version": "advisory", "environments": ["a"]}`,
		`{"version": 2.0, "exceptions": null}`,
		`{"version": 2, "exceptions": {"baseline": {"Reason": "r", "Match": [{"policies": ["a"], "targets": ["` + vpc + `"]}]}}}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		before, err := Parse([]byte(text))
		if err != nil {
			return
		}
		after := mustParse(t, add(t, text, "r", "new", bucket))
		old, _ := json.Marshal(before.Policies)
		kept, _ := json.Marshal(after.Policies)
		if len(before.Policies)+len(after.Policies) > 0 && string(old) != string(kept) {
			t.Errorf("the policies %s became %s", old, kept)
		}
		if after.Exceptions.For("new", bucket) == nil {
			t.Error("the exception was not added")
		}
		for target, entries := range before.Exceptions.byURN {
			for _, entry := range entries {
				if after.Exceptions.For(entry.policies[0], target) == nil {
					t.Errorf("the exception for %s was lost", target)
				}
			}
		}
	})
}
