package state

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func exportOf(stack string) string {
	return `{"deployment": {"resources": [{"urn": "urn:pulumi:` + stack + `::shop::a:b:C::r"}]}}`
}

func TestStacksGetTheirTags(t *testing.T) {
	writeFiles(t, map[string]string{
		"b/.pulumi/stacks/shop/a.json.gz":     gzipped(exportOf("a")),
		"b/.pulumi/stacks/shop/a.pulumi-tags": `{"version": 1, "tags": {"team": "saved", "tier": "1"}}`,
		"b/.pulumi/stacks/shop/b.json":        exportOf("b"),
		"exports/c.json":                      exportOf("c"),
		"exports/d.json":                      exportOf("d"),
		"flat":                                `{"team": "one"}`,
		"tags":                                "\ufeff" + `{"shop/a": {"team": "listed"}, "acme/shop/c": {"team": "web"}}`,
	})
	listed, err := ReadStackTags("tags")
	if err != nil {
		t.Fatal(err)
	}
	flat, err := ReadStackTags("flat")
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		metadata Metadata
		want     []string
	}{
		{Metadata{}, []string{" map[team:saved tier:1]", " map[]", " unknown", " unknown"}},
		{Metadata{Stacks: flat}, []string{" map[team:one tier:1]", " map[team:one]", " map[team:one]", " map[team:one]"}},
		{Metadata{Stacks: listed}, []string{" map[team:listed tier:1]", " map[]", "acme map[team:web]", " unknown"}},
		{
			Metadata{Organization: "o", Stacks: listed, Tags: map[string]string{"team": "all"}},
			[]string{"o map[team:all tier:1]", "o map[team:all]", "o map[team:all]", "o map[team:all]"},
		},
	} {
		got, _ := Map(Inputs{Files: Files([]string{"."}), Metadata: test.metadata}, func(_ string, stack *Stack) string {
			if stack.Tags == nil {
				return stack.Organization + " unknown"
			}
			return fmt.Sprint(stack.Organization, " ", stack.Tags)
		})
		if !slices.Equal(got, test.want) {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestBadStackTags(t *testing.T) {
	for text, want := range map[string]string{
		``:                                   "line 1 is not valid JSON",
		`[]`:                                 "it must look like",
		`{"shop/a": "web"}`:                  `"shop/a" has a string`,
		`{"shop/a": {"tier": 1}}`:            `"shop/a.tier" has a number`,
		`{"prod": {}}`:                       "neither project/stack nor",
		"{\"shop/a\": {},\n\"shop/a\": {}}":  `line 2: "shop/a" is there twice`,
		`{"x/shop/a": {}, "y/shop/a": {}}`:   "which organization",
		strings.Repeat(" ", maxTagsSize+100): "larger than 16 MiB",
	} {
		writeFiles(t, map[string]string{"tags": text})
		if _, err := ReadStackTags("tags"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestDamagedBackendTagsFailTheStack(t *testing.T) {
	writeFiles(t, map[string]string{"a.json": exportOf("a"), "a.pulumi-tags": `{"tags": `})
	if read, unread := Map(Inputs{Files: Files([]string{"."})}, func(string, *Stack) bool { return true }); len(read) > 0 || len(unread.Failed) != 1 {
		t.Errorf("got %v and %v", read, unread)
	}
}
