package state

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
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

// Files expands arguments into files, in order. Each is listed once, however many links lead to it.
func Files(args []string) []File {
	var files []File
	seen := map[string]bool{}
	for _, arg := range args {
		for _, file := range expand(arg) {
			if key := realPath(file.Path); !seen[key] {
				seen[key] = true
				files = append(files, file)
			}
		}
	}
	return files
}

// Except returns files less those that were only found in a folder, and that others name.
func Except(files, others []File) []File {
	named := map[string]bool{}
	for _, other := range others {
		if !other.Found {
			named[realPath(other.Path)] = true
		}
	}
	kept := slices.DeleteFunc(slices.Clone(files), func(file File) bool { return file.Found && named[realPath(file.Path)] })
	if len(kept) == 0 {
		return files
	}
	return kept
}

func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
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
	if files := walk(arg, map[string]bool{}); len(files) > 0 {
		return files
	}
	return []File{{Path: arg, Err: errors.New("the folder holds no .json, .json.gz or .json.zst file")}}
}

// walk follows links; entered keeps it from going round in them.
func walk(folder string, entered map[string]bool) []File {
	resolved := realPath(folder)
	if entered[resolved] {
		return nil
	}
	entered[resolved] = true
	entries, err := os.ReadDir(folder)
	if err != nil {
		return []File{{Path: folder, Err: cause(err)}}
	}
	if isBackend(folder) {
		// Beside its stacks, a file backend keeps history and backups, which are old state.
		entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() != "stacks" })
	}
	var files []File
	for _, entry := range entries {
		name, path := strings.ToLower(entry.Name()), filepath.Join(folder, entry.Name())
		if name == "node_modules" || name != ".pulumi" && strings.HasPrefix(name, ".") {
			continue
		}
		_, isJSON := stem(name)
		switch info, err := os.Stat(path); {
		case err == nil && info.IsDir():
			files = append(files, walk(path, entered)...)
		case isJSON:
			files = append(files, File{Path: path, Found: true})
		case err != nil:
			files = append(files, File{Path: path, Found: true, Err: fmt.Errorf("%w; it is a link that leads nowhere", ErrNotState)})
		}
	}
	return files
}

// isBackend reports whether a folder is a file backend's .pulumi, under that name or as a copy.
func isBackend(folder string) bool {
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(folder, name))
		return err == nil
	}
	return filepath.Base(folder) == ".pulumi" || has("stacks") && (has("meta.yaml") || has("history") && has("backups"))
}

// stem returns a path without the ending that state is saved under, and whether it had one.
func stem(path string) (string, bool) {
	return strings.CutSuffix(strings.TrimSuffix(strings.TrimSuffix(path, ".gz"), ".zst"), ".json")
}

// Read calls each for every stack in the file.
func (f File) Read(stdin io.Reader, prepare func(*check.Resource), each func(*Stack)) error {
	if f.Err != nil {
		return f.Err
	}
	input, err := Open(f.Path, stdin)
	if err != nil {
		return err
	}
	defer func() { _ = input.Close() }()
	return cause(Read(input, prepare, each))
}

// Open opens a file or standard input, and refuses a folder or a file past the limit before any of it is read.
func Open(path string, stdin io.Reader) (io.ReadCloser, error) {
	if path == Stdin {
		return io.NopCloser(stdin), nil
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, errors.New("it is a folder")
	} else if err == nil && info.Size() > MaxSize {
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
