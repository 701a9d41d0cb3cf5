package state

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"

	"github.com/plumbline-iac/plumbline/check"
)

// latestVersion is the newest state format. Every version keeps the fields that are read here.
const latestVersion = 4

type reader struct {
	*decoder
	source  *source
	origin  *origin
	prepare func(*check.Resource)
	// ours and foreign say which kinds of top-level key have been seen: those that Pulumi writes, and others.
	ours, foreign bool
}

// topLevelKinds are the keys that Pulumi's files start with, and the kinds of their values.
var topLevelKinds = map[string]jsontext.Kind{
	"version": '0', "deployment": '{', "latest": '{', "checkpoint": '{', "config": '{', "steps": '[', "diagnostics": '[', "changeSummary": '{',
}

// Read calls each for every stack in input, which may be compressed and may hold several documents one after another.
// prepare is as in Inputs.
func Read(input io.Reader, prepare func(*check.Resource), each func(*Stack)) error {
	source, err := newSource(input)
	if err != nil {
		return err
	}
	r := &reader{decoder: newDecoder(source), source: source, prepare: prepare}
	for count := 0; ; count++ {
		stack, err := r.document()
		switch {
		case errors.Is(err, io.EOF) && count == 0:
			return errors.New("it is empty; did the command that wrote it fail?")
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, ErrNotState) && count > 0:
			return errors.New("it goes on after the state with JSON of another kind")
		case err != nil:
			return r.explain(err)
		}
		each(stack)
	}
}

// document holds what the three kinds of file have between them. Their keys may come in any order.
type document struct {
	version   string
	snapshot  bool
	stackName string
	resources []*Resource
	ahead     *ahead
	preview   preview
	otherKind string
}

func (r *reader) document() (*Stack, error) {
	if r.PeekKind() != '{' {
		if err := r.skip(); err != nil {
			return nil, err
		}
		return nil, ErrNotState
	}
	doc := document{ahead: newAhead(r.prepare)}
	r.origin, r.masked = &origin{start: r.InputOffset()}, false
	if err := r.object("the file", func(name string) error { return r.topLevel(&doc, name) }); err != nil {
		return nil, err
	}
	switch {
	case doc.snapshot:
		if version, err := strconv.ParseFloat(doc.version, 64); err == nil && version > latestVersion {
			return nil, fmt.Errorf("it is state version %g, and the newest that this release reads is %d; upgrade Plumbline",
				version, latestVersion)
		}
		stack := link(doc.resources, doc.stackName, func(urn.URN) *check.Resource { return nil })
		stack.Scope = doc.ahead.finish()
		return stack, nil
	case doc.preview.found, doc.preview.failed:
		return doc.preview.stack()
	case doc.otherKind != "":
		return nil, fmt.Errorf("%w; it looks like %s", ErrNotState, doc.otherKind)
	}
	return nil, ErrNotState
}

func (r *reader) topLevel(doc *document, name string) error {
	kind := r.PeekKind()
	wanted, known := topLevelKinds[name]
	r.ours, r.foreign = r.ours || known && kind == wanted, r.foreign || !known
	switch {
	case name == "version" && kind == '0':
		version, err := r.ReadValue()
		doc.version = string(version)
		return err
	// "latest" is at the top of a checkpoint that is older than versions.
	case (name == "deployment" || name == "latest") && kind == '{':
		return r.deployment(doc)
	case name == "deployment" && kind == 'n':
		doc.snapshot = true
	case name == "checkpoint" && kind == '{':
		return r.checkpoint(doc)
	case name == "steps" && kind == '[':
		r.masked, r.origin.masked = true, true
		return r.array(`"steps"`, func() error { return r.step(&doc.preview) })
	case name == "changeSummary" && kind == '{':
		return r.changeSummary(&doc.preview)
	case name == "config" && kind == '{':
		var err error
		r.masked = true
		doc.preview.config, err = r.properties(`"config"`, 0)
		return err
	case name == "diagnostics" && kind == '[':
		return r.array(`"diagnostics"`, func() error { return r.diagnostic(&doc.preview) })
	case name == "terraform_version":
		doc.otherKind = "Terraform state"
	case name == "sequence":
		doc.otherKind = "a stream of engine events, which `pulumi up --json` writes"
	case name == "resourcePlans":
		doc.otherKind = "an update plan, which holds only the inputs that change"
	}
	return r.skip()
}

func (r *reader) checkpoint(doc *document) error {
	doc.snapshot = true
	return r.object(`"checkpoint"`, func(name string) error {
		switch name {
		case "latest":
			return r.deployment(doc)
		case "stack":
			qualified, err := r.text(`"stack"`)
			doc.stackName = strings.TrimPrefix(qualified, "organization/")
			return err
		}
		return r.skip()
	})
}

func (r *reader) deployment(doc *document) error {
	empty := true
	r.masked = false
	err := r.object("the deployment", func(name string) error {
		empty = false
		doc.snapshot = doc.snapshot || name == "manifest" || name == "resources"
		if name != "resources" {
			return r.skip()
		}
		return r.array(`"resources"`, func() error {
			resource, err := r.resource()
			if err == nil {
				doc.resources = append(doc.resources, resource)
				doc.ahead.offer(doc.resources)
			}
			return err
		})
	})
	doc.snapshot = doc.snapshot || empty
	return err
}

// explain words an error with its line. The decoder's own words are left out, since they quote the file.
func (r *reader) explain(err error) error {
	unread := r.UnreadBuffer()
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(r.source.err, io.ErrUnexpectedEOF), r.source.err == nil && errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("it ends in the middle; was it cut short?")
	case r.source.err != nil:
		return r.source.err
	case errors.Is(err, ErrNotState), !isSyntax && r.StackDepth() == 0:
		return err
	case !isSyntax:
		return fmt.Errorf("line %d: %w", r.source.lineBefore(unread), err)
	case strings.Count(string(syntax.JSONPointer), "/") > maxDepth:
		return errTooDeep
	}
	rest := unread[min(max(syntax.ByteOffset-r.InputOffset(), 0), int64(len(unread))):]
	line := r.source.lineBefore(rest)
	switch first, size := utf8.DecodeRune(rest); {
	case first == utf8.RuneError && size == 1, bytes.HasPrefix(rest, []byte{0}):
		return fmt.Errorf("line %d is not UTF-8, or UTF-16 with a byte order mark; save it with `pulumi stack export --file`", line)
	// Such as a tsconfig.json, which may have comments and trailing commas.
	case !r.ours && (r.foreign || first == '/'):
		return fmt.Errorf("%w; line %d is not valid JSON", ErrNotState, line)
	case r.StackDepth() == 0:
		return fmt.Errorf("line %d is not JSON; if it is a message from a command, save standard output alone", line)
	}
	return fmt.Errorf("line %d is not valid JSON", line)
}
