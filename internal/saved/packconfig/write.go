package packconfig

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// baselineID is the ID of the exception that is written; later ones with other reasons get a number.
const baselineID = "baseline"

// WithExceptions returns the text of a version 2 file that holds all that f does, and also exempts the URNs that
// targets lists for each policy.
func (f *File) WithExceptions(reason string, targets map[string][]string) ([]byte, error) {
	top, err := parseObject(f.text)
	if err != nil {
		return nil, err
	}
	if !f.versioned {
		if top, err = upgrade(top); err != nil {
			return nil, err
		}
	}
	id := f.idFor(reason)
	err = top.edit("exceptions", func(exceptions *object) error {
		return exceptions.edit(id, func(exception *object) error { return addMatches(exception, reason, targets) })
	})
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(top, jsontext.WithIndent(indentOf(f.text)), jsontext.PreserveRawStrings(true))
	if err != nil {
		return nil, err
	}
	text = append(text, '\n')
	if bytes.Contains(f.text, []byte("\r\n")) {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	return text, nil
}

// idFor returns the ID of the written exception that has this reason, or else a free one.
func (f *File) idFor(reason string) string {
	reasons := map[string]string{}
	for _, exception := range f.Exceptions.List {
		reasons[exception.ID] = exception.Reason
	}
	id := baselineID
	for n := 2; reasons[id] != "" && reasons[id] != reason; n++ {
		id = baselineID + "-" + strconv.Itoa(n)
	}
	return id
}

func upgrade(policies object) (object, error) {
	top := object{{"version", jsontext.Value("2")}}
	if at := policies.index("environments"); at >= 0 {
		top = append(top, policies[at])
		policies = slices.Delete(policies, at, at+1)
	}
	err := top.edit("policies", func(nested *object) error {
		*nested = policies
		return nil
	})
	return top, err
}

func addMatches(exception *object, reason string, targets map[string][]string) error {
	var matches []jsontext.Value
	if at := exception.index("match"); at >= 0 {
		if err := json.Unmarshal((*exception)[at].value, &matches); err != nil {
			return err
		}
	}
	for _, policy := range slices.Sorted(maps.Keys(targets)) {
		urns := slices.Compact(slices.Sorted(slices.Values(targets[policy])))
		match, err := json.Marshal(Match{Policies: []string{policy}, Targets: urns})
		if err != nil {
			return err
		}
		matches = append(matches, match)
	}
	return errors.Join(set(exception, "reason", reason), set(exception, "match", matches))
}

// indentOf returns the indentation of a file's first indented line.
func indentOf(text []byte) string {
	for line := range strings.Lines(string(text)) {
		if indent, _, found := strings.Cut(line, `"`); found && indent != "" && strings.Trim(indent, " \t") == "" {
			return indent[:min(len(indent), 8)]
		}
	}
	return "  "
}

// Save replaces the file at path in one step, so that a failure leaves the old one whole. It follows a symbolic link
// and keeps the file's permissions.
func Save(path string, text []byte) error {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	temporary, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	_, err = temporary.Write(text)
	if err = cmp.Or(err, temporary.Chmod(mode), temporary.Sync(), temporary.Close()); err == nil {
		err = os.Rename(temporary.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(temporary.Name()))
	}
	return nil
}
