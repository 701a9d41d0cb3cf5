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

// documents lists the manual, and the licences of all that the binary contains.
func (t target) documents() ([]file, error) {
	files := []file{{"LICENSE", "LICENSE", 0o644}, {"README.md", "README.md", 0o644}}
	err := fs.WalkDir(os.DirFS("."), "docs", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, file{name, name, 0o644})
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	licences, err := t.licences()
	return append(files, licences...), err
}

var licenceFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)([.-](md|txt|mit|apache.*))?$`)

func (t target) licences() ([]file, error) {
	listing, err := t.goCommand("list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", ".")
	if err != nil {
		return nil, err
	}
	var files []file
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
