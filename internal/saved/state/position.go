package state

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Position is a place in a program. File has forward slashes, and is given from the folder of Pulumi.yaml.
type Position struct {
	File   string `json:"file"`
	Line   int    `json:"line,omitzero"`
	Column int    `json:"column,omitzero"`
}

// String is file:line:column, as editors read it.
func (p Position) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

const positionScheme = "project:///"

// nearness ranks a position by how likely it is that the stack's owner can edit it.
type nearness int

const (
	inLibrary nearness = iota
	outsideProject
	inProject
)

// libraryFolders are where npm, pip, Debian's Python, Go and a packaged Node plugin keep others' code.
var libraryFolders = []string{"/node_modules/", "/site-packages/", "/dist-packages/", "/pkg/mod/", "../snapshot/"}

func nearnessOf(position string) nearness {
	switch {
	case !strings.HasPrefix(position, positionScheme),
		slices.ContainsFunc(libraryFolders, func(folder string) bool { return strings.Contains(position, folder) }):
		return inLibrary
	case strings.HasPrefix(position, positionScheme+"../"):
		return outsideProject
	}
	return inProject
}

// nearer prefers the first of two that rank alike.
func nearer(first, second string) string {
	if nearnessOf(second) > nearnessOf(first) {
		return second
	}
	return first
}

// stackTrace finds the call in the program behind a resource that a library registers.
func (r *reader) stackTrace(resource *Resource) error {
	if r.PeekKind() != '[' || nearnessOf(resource.position) == inProject {
		return r.skip()
	}
	return r.array(`"stackTrace"`, func() error {
		return r.object("a stack frame", func(name string) error {
			if name != "sourcePosition" {
				return r.skip()
			}
			position, err := r.commonText(`"sourcePosition"`)
			resource.position = nearer(resource.position, position)
			return err
		})
	})
}

// maxAncestors ends the search in state that was edited into a loop of parents.
const maxAncestors = 32

// Source returns where the program declares the resource or, if a library does, the nearest component around it. It is
// zero where the state does not say. find returns a resource of the same stack, or nil.
func (r *Resource) Source(find func(urn string) *Resource) Position {
	best := r.position
	for ancestor, step := find(r.Parent), 0; ancestor != nil && step < maxAncestors; ancestor, step = find(ancestor.Parent), step+1 {
		if ancestor.Type != RootType {
			best = nearer(best, ancestor.position)
		}
	}
	if nearnessOf(best) == inLibrary {
		return Position{}
	}
	parsed, err := url.Parse(best)
	if err != nil {
		return Position{}
	}
	position := Position{File: strings.TrimPrefix(parsed.Path, "/")}
	line, column, _ := strings.Cut(parsed.Fragment, ",")
	if number, err := strconv.Atoi(line); err == nil && number > 0 {
		position.Line = number
		number, _ = strconv.Atoi(column)
		position.Column = max(number, 0)
	}
	return position
}
