package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// tests/install unpacks and runs the host's archive, which leaves the Windows format for here.
func TestZipHoldsTheFilesInOneFolder(t *testing.T) {
	source := filepath.Join(t.TempDir(), "built")
	if err := os.WriteFile(source, []byte("MZ"), 0o600); err != nil {
		t.Fatal(err)
	}
	packed, err := packZip("plumbline-v1", []file{{"plumbline.exe", source, 0o755}})
	if err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := fs.ReadFile(archive, "plumbline-v1/plumbline.exe"); err != nil || string(got) != "MZ" {
		t.Errorf("got %q, %v", got, err)
	}
}
