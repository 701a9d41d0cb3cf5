package state

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func writeFiles(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestFolders(t *testing.T) {
	writeFiles(t, map[string]string{
		"b/.pulumi/stacks/shop/prod.json":                  export,
		"b/.pulumi/stacks/shop/prod.json.bak":              export,
		"b/.pulumi/stacks/shop/prod.json.attrs":            "{}",
		"b/.pulumi/stacks/shop/dev.json.gz":                gzipped(export),
		"b/.pulumi/history/shop/prod/prod.checkpoint.json": export,
		"b/.pulumi/backups/shop/prod/prod.1.json":          export,
		"a/history/EXPORT.JSON":                            export,
		"a/broken.json":                                    export[:50],
		"a/package.json":                                   `{"name": "shop"}`,
		"a/node_modules/x/state.json":                      export,
	})
	var calls int
	inputs := Inputs{Files: Files([]string{".", "b", "a/hist*/*.JSON", "missing.json"}), Progress: func(int, int) { calls++ }}
	read, unread := Map(inputs, func(file string, _ *Stack) string { return filepath.ToSlash(file) })
	if want := []string{"a/history/EXPORT.JSON", "b/.pulumi/stacks/shop/dev.json.gz", "b/.pulumi/stacks/shop/prod.json"}; !slices.Equal(read, want) {
		t.Errorf("read %q, want %q", read, want)
	}
	if len(unread.Skipped) != 1 || len(unread.Failed) != 2 || !errors.Is(unread.Failed[1].Err, fs.ErrNotExist) || calls != 6 {
		t.Errorf("got %v and %d calls of Progress", unread, calls)
	}
}

func TestFolderWithNoStateFails(t *testing.T) {
	writeFiles(t, map[string]string{"other/package.json": "{}", "empty/notes.txt": ""})
	_, unread := Map(Inputs{Files: Files([]string{"other", "empty"})}, func(string, *Stack) bool { return true })
	if len(unread.Failed) != 2 {
		t.Errorf("got %v", unread)
	}
}

func TestOversizedFileIsRefusedUnread(t *testing.T) {
	writeFiles(t, map[string]string{"huge.json": export})
	if err := os.Truncate("huge.json", MaxSize+1); err != nil {
		t.Fatal(err)
	}
	if err := (File{Path: "huge.json"}).Read(nil, nil, func(*Stack) { t.Error("it was read") }); !errors.Is(err, errTooLarge) {
		t.Errorf("got %v", err)
	}
}
