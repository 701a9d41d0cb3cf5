//go:build promises

package promises_test

import (
	"go/types"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

// publicPackages returns, by path, what a user of the module in a folder can import.
func publicPackages(t *testing.T, folder string) map[string]*types.Package {
	t.Helper()
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes, Dir: rig.Path(folder)}, "./...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("cannot load %s: %v", folder, err)
	}
	public := map[string]*types.Package{}
	for _, p := range loaded {
		if p.Name != "main" && !strings.Contains(p.PkgPath, "/internal/") {
			public[p.PkgPath] = p.Types
		}
	}
	return public
}

func breaks(was, now *types.Package) []string {
	var messages []string
	for _, change := range apidiff.Changes(was, now).Changes {
		if !change.Compatible && !onlyMoved(change.Message) {
			messages = append(messages, change.Message)
		}
	}
	return messages
}

// onlyMoved recognises a type that left internal/, where no user could name it. aliasBreaks compares what is in it.
func onlyMoved(message string) bool {
	_, change, _ := strings.Cut(strings.ReplaceAll(message, module+"/internal/check.", module+"/check."), ": changed from ")
	was, now, found := strings.Cut(change, " to ")
	return found && was == now
}

// aliasBreaks compares the types behind a package's aliases, whose fields, methods and constants apidiff does not look at.
func aliasBreaks(was, now *types.Package) []string {
	target := func(p *types.Package, name string) *types.TypeName {
		if alias, ok := p.Scope().Lookup(name).(*types.TypeName); ok && alias.IsAlias() {
			if named, ok := types.Unalias(alias.Type()).(*types.Named); ok {
				return named.Obj()
			}
		}
		return nil
	}
	var messages []string
	for _, name := range was.Scope().Names() {
		if constant, is := was.Scope().Lookup(name).(*types.Const); is && constant.Exported() {
			if kept, is := now.Scope().Lookup(name).(*types.Const); is && kept.Val().ExactString() != constant.Val().ExactString() {
				messages = append(messages, name+": its value changed")
			}
		}
		before, after := target(was, name), target(now, name)
		if before == nil || after == nil {
			continue
		}
		aboutType := regexp.MustCompile(`^(\(\*)?` + before.Name() + `\b`)
		for _, message := range breaks(before.Pkg(), after.Pkg()) {
			if aboutType.MatchString(message) {
				messages = append(messages, message)
			}
		}
	}
	return messages
}

func TestTheReleasedAPIStillHolds(t *testing.T) {
	before, after := publicPackages(t, released), publicPackages(t, ".")
	if before[module+"/policies"] == nil {
		t.Fatalf("the release's packages were not found: %v", before)
	}
	for path, was := range before {
		now, kept := after[path]
		if !kept {
			t.Errorf("%s is gone", path)
			continue
		}
		for _, message := range append(breaks(was, now), aliasBreaks(was, now)...) {
			t.Errorf("%s: %s", path, message)
		}
	}
}
