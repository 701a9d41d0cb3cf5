package state

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxTagsSize holds the tags of some 50,000 stacks.
const maxTagsSize = 16 << 20

// Metadata is what the user says about the stacks, since state holds neither their organization nor their tags.
type Metadata struct {
	Organization string
	// Tags go on every stack, over those of Stacks, which go over those that a file backend keeps.
	Tags   map[string]string
	Stacks StackTags
}

// StackTags holds stacks' tags by "project/stack".
type StackTags map[string]taggedStack

// everyStack is the name under which tags that name no stack are kept.
const everyStack = "*"

type taggedStack struct {
	organization string
	tags         map[string]string
}

func (m Metadata) describe(stack *Stack, saved map[string]string) {
	listed, isListed := m.Stacks[stack.Name]
	if !isListed {
		listed, isListed = m.Stacks[everyStack]
	}
	stack.Organization = cmp.Or(m.Organization, listed.organization)
	if saved == nil && !isListed && len(m.Tags) == 0 {
		return
	}
	stack.Tags = map[string]string{}
	for _, tags := range []map[string]string{saved, listed.tags, m.Tags} {
		maps.Copy(stack.Tags, tags)
	}
}

// ReadStackTags reads a JSON object that has each stack's tags under "project/stack" or "organization/project/stack",
// or what `pulumi stack tag ls --json` prints, which then holds for every stack.
func ReadStackTags(path string) (StackTags, error) {
	const shape = `{"project/stack": {"KEY": "VALUE"}}, or for one stack {"KEY": "VALUE"}`
	text, err := readTagsFile(path)
	if err != nil {
		return nil, err
	}
	var flat map[string]string
	// No tag's name has a slash.
	namesStack := func(key string) bool { return strings.Contains(key, "/") }
	if json.Unmarshal(text, &flat) == nil && flat != nil && !slices.ContainsFunc(slices.Collect(maps.Keys(flat)), namesStack) {
		return StackTags{everyStack: {tags: flat}}, nil
	}
	var byName map[string]map[string]string
	if err := decodeTags(text, &byName, shape); err != nil {
		return nil, err
	}
	stacks := StackTags{}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		parts := strings.Split(name, "/")
		if len(parts) < 2 || len(parts) > 3 || slices.Contains(parts, "") {
			return nil, fmt.Errorf("%q is neither project/stack nor organization/project/stack", name)
		}
		short := strings.Join(parts[len(parts)-2:], "/")
		if _, twice := stacks[short]; twice {
			return nil, fmt.Errorf("%q is there twice, and state does not say which organization it is from", short)
		}
		stacks[short] = taggedStack{strings.Join(parts[:len(parts)-2], ""), byName[name]}
	}
	return stacks, nil
}

// backendTags returns the tags that a file backend keeps beside a checkpoint, or nil where they are not known.
func backendTags(checkpoint string) (map[string]string, error) {
	base, isJSON := stem(checkpoint)
	if !isJSON {
		return nil, nil
	}
	path := base + ".pulumi-tags"
	saved := struct {
		Tags map[string]string `json:"tags"`
	}{map[string]string{}}
	text, err := readTagsFile(path)
	if err == nil {
		err = decodeTags(text, &saved, `{"version": 1, "tags": {"KEY": "VALUE"}}`)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist) && !inBackend(checkpoint):
		return nil, nil
	// A backend keeps no file for a stack without tags.
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("its tags, in %s: %w", filepath.Base(path), err)
	}
	return saved.Tags, nil
}

// inBackend reports whether a file is at stacks/PROJECT/ or, in the older layout, at stacks/ of a file backend.
func inBackend(checkpoint string) bool {
	folder := filepath.Dir(realPath(checkpoint))
	return slices.ContainsFunc([]string{folder, filepath.Dir(folder)}, func(stacks string) bool {
		return filepath.Base(stacks) == "stacks" && isBackend(filepath.Dir(stacks))
	})
}

func readTagsFile(path string) ([]byte, error) {
	file, err := Open(path, strings.NewReader(""))
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxTagsSize+1))
	if len(text) > maxTagsSize {
		return nil, errors.New("it is larger than 16 MiB, the limit for a file of tags")
	}
	return text, cause(err)
}

func decodeTags[T any](text []byte, target *T, shape string) error {
	err := json.Unmarshal(text, target)
	if syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err); isSyntax {
		line := 1 + strings.Count(string(text[:min(syntax.ByteOffset, int64(len(text)))]), "\n")
		if errors.Is(err, jsontext.ErrDuplicateName) {
			return fmt.Errorf("line %d: %q is there twice", line, syntax.JSONPointer.LastToken())
		}
		return fmt.Errorf("line %d is not valid JSON in UTF-8; it must look like %s", line, shape)
	}
	if wrong, isWrong := errors.AsType[*json.SemanticError](err); isWrong && wrong.JSONPointer != "" {
		return fmt.Errorf("%q has %s; it must look like %s", strings.Join(slices.Collect(wrong.JSONPointer.Tokens()), "."), kindName(wrong.JSONKind), shape)
	}
	if err != nil {
		return errors.New("it must look like " + shape)
	}
	return nil
}
