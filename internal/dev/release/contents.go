package main

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// file is an entry of an archive, and where its content is.
type file struct {
	name, source string
	mode         fs.FileMode
}

func (f file) copyTo(dir string) error {
	content, err := os.ReadFile(f.source)
	if err != nil {
		return err
	}
	target := filepath.Join(dir, f.name)
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	return os.WriteFile(target, content, f.mode)
}

// filesIn lists the files under a folder of root, by their paths from root. Those in bin are programs.
func filesIn(root, folder string) ([]file, error) {
	var files []file
	err := fs.WalkDir(os.DirFS(root), folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		mode := fs.FileMode(0o644)
		if path.Dir(name) == "bin" {
			mode = 0o755
		}
		files = append(files, file{name, filepath.Join(root, name), mode})
		return nil
	})
	return files, err
}

var licenceFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)([.-](md|txt|mit|apache.*))?$`)

func (t target) licences(mainPackage string) ([]file, error) {
	listing, err := t.goCommand("list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", mainPackage)
	if err != nil {
		return nil, err
	}
	files := []file{{"LICENSE", "LICENSE", 0o644}}
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(listing))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if !entry.IsDir() && licenceFile.MatchString(entry.Name()) {
				files = append(files, file{path.Join("third-party", module, entry.Name()), filepath.Join(dir, entry.Name()), 0o644})
			}
		}
	}
	return files, nil
}
