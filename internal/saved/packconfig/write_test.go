package packconfig

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/plumbline-iac/plumbline/check"
)

func missing(urn string, keys ...string) check.Finding {
	return check.Finding{Policy: "a", URN: urn, Path: "tags", Rule: "missing-key", Key: check.Keys(keys...)}
}

func TestTheBaselineIsSortedAndKeepsTheRest(t *testing.T) {
	survey := Survey{Policies: []string{"b", "a"}, Findings: []check.Finding{
		missing(bucket, "Owner", "Env"), missing(vpc, "Env"), missing(vpc, "Env"),
		{Policy: "b", URN: vpc, Rule: "syntax", Line: 1},
		{Policy: "b", URN: vpc, Rule: "syntax", Line: 2},
		{Policy: "takes-none", URN: vpc, Rule: "r"},
	}}
	text, tally, err := mustParse(t, `{"a": "mandatory", "all": "advisory"}`).WithBaseline(survey, false)
	want := `{
  "a": {
    "enforcementLevel": "mandatory",
    "baseline": {
      "` + vpc + `": [
        "tags: missing-key Env"
      ],
      "` + bucket + `": [
        "tags: missing-key Env",
        "tags: missing-key Owner"
      ]
    }
  },
  "all": "advisory",
  "b": {
    "baseline": {
      "` + vpc + `": [
        "syntax",
        "syntax"
      ]
    }
  }
}
`
	if err != nil || string(text) != want || len(tally.Added) != 5 {
		t.Fatalf("got %v, %v, %s", err, tally, text)
	}
	if again, _, err := mustParse(t, want).WithBaseline(survey, true); again != nil || err != nil {
		t.Errorf("a second run gave %s, %v", again, err)
	}
}

func TestPruningTakesOnlyWhatIsKnownToBeGone(t *testing.T) {
	file := mustParse(t, `{"version": 2, "policies": {"a": {"keys": [], "baseline": {"`+vpc+`": ["tags: missing-key Env"]}}}}`)
	whole, ran := []string{"shop/prod"}, []string{"a"}
	for name, survey := range map[string]Survey{
		"it is still there":    {Policies: ran, Whole: whole, Findings: []check.Finding{missing(vpc, "Env")}},
		"another stack":        {Policies: ran, Whole: []string{"shop/dev"}},
		"the policy is off":    {Whole: whole},
		"a value is unchecked": {Policies: ran, Whole: whole, Unchecked: []check.Unchecked{{Policy: "a", URN: vpc}}},
		"the policy panicked":  {Policies: ran, Whole: whole, Findings: []check.Finding{{Policy: "a", URN: bucket, Rule: "policy-panicked"}}},
	} {
		if text, tally, err := file.WithBaseline(survey, true); text != nil || err != nil || len(tally.Stale) > 0 {
			t.Errorf("%s: got %s, %v", name, text, err)
		}
	}
	clean := Survey{Policies: ran, Whole: whole}
	if text, tally, err := file.WithBaseline(clean, false); text != nil || err != nil || !slices.Equal(tally.Stale, []Entry{{"a", vpc, "tags: missing-key Env"}}) {
		t.Errorf("without prune: got %s, %v, %v", text, tally, err)
	}
	text, _, err := file.WithBaseline(clean, true)
	if got := strings.Join(strings.Fields(string(text)), ""); err != nil || got != `{"version":2,"policies":{"a":{"keys":[]}}}` {
		t.Errorf("got %s, %v", got, err)
	}
}

func urns(from, to int) []string {
	var all []string
	for i := from; i < to; i++ {
		all = append(all, fmt.Sprint(vpc, i))
	}
	return all
}

func TestWrittenExceptionsFitCloud(t *testing.T) {
	file := mustParse(t, `{"version": 2, "exceptions": {"baseline-2": {"reason": "other", "match": [{"policies": ["c"], "targets": ["`+vpc+`"]}]}}}`)
	for _, targets := range []map[string][]string{{"a": urns(0, 150), "b": urns(100, 230)}, {"a": urns(100, 200), "c": urns(300, 420)}} {
		text, err := file.WithExceptions("old", targets)
		if err != nil {
			t.Fatal(err)
		}
		file = mustParse(t, string(text))
		for policy, all := range targets {
			if at := slices.IndexFunc(all, func(urn string) bool { return len(file.Exceptions.For(policy, urn)) != 1 }); at >= 0 {
				t.Errorf("%s on %s is not excepted once", policy, all[at])
			}
		}
	}
	var sizes []int
	for _, exception := range file.Exceptions.List {
		sizes = append(sizes, exception.targetCount())
	}
	if !slices.Equal(sizes, []int{100, 1, 100, 100, 100}) || file.Exceptions.TooLargeForCloud() != nil {
		t.Errorf("got %v", sizes)
	}
	text, err := file.WithExceptions("old", map[string][]string{"d": urns(0, 10_000)})
	if err != nil || len(mustParse(t, string(text)).Exceptions.TooLargeForCloud()) != 1 {
		t.Errorf("105 exceptions gave no warning: %v", err)
	}
}

func switchOn(policy string) func(*File) ([]byte, error) {
	return func(file *File) ([]byte, error) { return file.WithSetting(policy, "on", []byte("true")) }
}

func TestNoWriteLosesAnother(t *testing.T) {
	path := filepath.Join(t.TempDir(), "policy.json")
	var writers sync.WaitGroup
	for i := range 16 {
		writers.Go(func() {
			if _, err := Update(path, switchOn(fmt.Sprint("p", i))); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if file, err := Load(path); err != nil || len(file.Policies) != 16 {
		t.Errorf("got %v, %v", file, err)
	}
	if left, _ := os.ReadDir(filepath.Dir(path)); len(left) != 1 {
		t.Errorf("left %v", left)
	}
}

func TestAnEditSavedDuringAWriteIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "policy.json")
	edit := sync.OnceValue(func() error { return os.WriteFile(path, []byte(`{"edited": "advisory"}`), 0o600) })
	file, err := Update(path, func(file *File) ([]byte, error) {
		if err := edit(); err != nil {
			return nil, err
		}
		return switchOn("written")(file)
	})
	if err != nil || len(file.Policies) != 2 {
		t.Errorf("got %v, %v", file, err)
	}
}

func TestAFailedWriteLeavesTheFile(t *testing.T) {
	path, long := filepath.Join(t.TempDir(), "policy.json"), time.Now().Add(-time.Hour)
	if _, err := Update(path, switchOn("a")); err != nil {
		t.Fatal(err)
	}
	if _, err := Update(path, func(*File) ([]byte, error) { return []byte("{"), nil }); err == nil {
		t.Error("a broken file was written")
	}
	if os.WriteFile(path+".lock", nil, 0o600) != nil || os.Chtimes(path+".lock", long, long) != nil {
		t.Fatal("no lock was made")
	}
	if _, err := Update(path, switchOn("b")); err == nil || !strings.Contains(err.Error(), "policy.json.lock seems left") {
		t.Errorf("got %v", err)
	}
	if file, err := Load(path); err != nil || len(file.Policies) != 1 || !json.Valid(file.text) {
		t.Errorf("got %v, %v", file, err)
	}
}
