package state

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Stdin is the argument that stands for standard input.
const Stdin = "-"

// File is one input.
type File struct {
	Path string
	// Found marks a file that was found in a folder, and so may well not be state.
	Found bool
	// Err is set when the file or folder could not be listed.
	Err error
}

// Files expands arguments into files, each once and in order.
func Files(args []string) []File {
	var files []File
	seen := map[string]bool{}
	for _, arg := range args {
		for _, file := range expand(arg) {
			if key := filepath.Clean(file.Path); !seen[key] {
				seen[key] = true
				files = append(files, file)
			}
		}
	}
	return files
}

func expand(arg string) []File {
	if arg == Stdin {
		return []File{{Path: arg}}
	}
	info, err := os.Stat(arg)
	if err != nil {
		// Windows shells leave patterns to the program.
		if matches, _ := filepath.Glob(arg); len(matches) > 0 && !slices.Contains(matches, arg) {
			return Files(matches)
		}
		return []File{{Path: arg, Err: cause(err)}}
	}
	if !info.IsDir() {
		return []File{{Path: arg}}
	}
	if files := walk(arg); len(files) > 0 {
		return files
	}
	return []File{{Path: arg, Err: errors.New("the folder holds no .json or .json.gz file")}}
}

func walk(folder string) []File {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return []File{{Path: folder, Err: cause(err)}}
	}
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	// Beside its stacks, a file backend keeps history and backups, which are old state.
	if filepath.Base(folder) == ".pulumi" || has("stacks") && (has("meta.yaml") || has("history") && has("backups")) {
		if !has("stacks") {
			return nil
		}
		return walk(filepath.Join(folder, "stacks"))
	}
	var files []File
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		switch path := filepath.Join(folder, entry.Name()); {
		case name == "node_modules", name != ".pulumi" && strings.HasPrefix(name, "."):
		case entry.IsDir():
			files = append(files, walk(path)...)
		case strings.HasSuffix(strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".zst"), ".json"):
			files = append(files, File{Path: path, Found: true})
		}
	}
	return files
}

// Read calls each for every stack in the file.
func (f File) Read(stdin io.Reader, each func(*Stack)) error {
	if f.Err != nil {
		return f.Err
	}
	input, err := Open(f.Path, stdin)
	if err != nil {
		return err
	}
	defer func() { _ = input.Close() }()
	return cause(Read(input, each))
}

// Open opens a file or standard input, and refuses a folder or a file past the limit before any of it is read.
func Open(path string, stdin io.Reader) (io.ReadCloser, error) {
	if path == Stdin {
		return io.NopCloser(stdin), nil
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, errors.New("it is a folder")
	} else if err == nil && info.Size() > maxSize {
		return nil, errTooLarge
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, cause(err)
	}
	return file, nil
}

// cause drops the path from an error, since whoever reports it names the file.
func cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
