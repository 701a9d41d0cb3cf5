package boot

import (
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/credential"
	"github.com/plumbline-iac/plumbline/internal/base/yamltree"
)

// Position is a place in a part's body. Both numbers count from 1; a column of 0 is not known.
type Position struct {
	Part         *Part
	Line, Column int
	// Token is faulty text on the line that is known to be no credential, so that an excerpt may show it.
	Token string

	rule, key string
}

// Rule returns the position with the rule that its findings break and, unless the document is secret, the key that they
// are about.
func (at Position) Rule(rule string, key ...string) Position {
	if at.rule, at.key = rule, ""; !at.Part.Document.Node.Secret() {
		at.key = credential.Redact(check.Keys(key...))
	}
	return at
}

// At returns a position in the body.
func (p *Part) At(line, column int) Position { return Position{Part: p, Line: line, Column: column} }

// AtNode returns the position of a node of the body's YAML.
func (p *Part) AtNode(node *yamltree.Node) Position { return p.At(node.Line, node.Column) }

// AtOffset returns the position of a byte of the body.
func (p *Part) AtOffset(offset int) Position {
	starts := lineStarts(p)
	line := sort.SearchInts(starts, offset+1)
	return p.At(line, utf8.RuneCountInString(p.Body[starts[line-1]:offset])+1)
}

var lineStarts = PerPart(func(p *Part) []int {
	starts, offset := []int{0}, 0
	for line := range strings.Lines(p.Body) {
		if offset += len(line); offset < len(p.Body) {
			starts = append(starts, offset)
		}
	}
	return starts
})

// lineText returns a line of the body, which must have it.
func (p *Part) lineText(line int) string {
	text, _, _ := strings.Cut(p.Body[lineStarts(p)[line-1]:], "\n")
	return text
}

// Start returns the position of the body's first line that is not blank.
func (p *Part) Start() Position {
	return p.AtOffset(len(p.Body) - len(strings.TrimLeft(p.Body, " \t\r\n")))
}

// Finding returns a certain finding at the position, with an excerpt of the line unless the document is secret.
func (at Position) Finding(fault, effect, fix string) check.Finding {
	part := at.Part
	finding := part.Document.Finding(fault, effect, fix)
	finding.Rule, finding.Key = at.rule, at.key
	// Parsers place some errors after the last line.
	line := min(max(at.Line, 1), len(lineStarts(part)))
	finding.Part, finding.Line, finding.Column = part.Number, part.Line+line-1, at.Column
	if part.Encoded {
		finding.Line, finding.Column = part.Line, 0
	}
	if !part.Document.Node.Secret() {
		finding.Excerpt = excerpt(part.lineText(line), at.Column, append(quotedIn(fault), at.Token))
	}
	return finding
}

// Likely returns the same finding as a likely one.
func (at Position) Likely(fault, effect, fix string) check.Finding {
	finding := at.Finding(fault, effect, fix)
	finding.Likely = true
	return finding
}

// Value is a piece of text in a part.
type Value struct {
	Position
	Text string
}

// Quoted returns the text as a message may show it.
func (v Value) Quoted() string { return v.Part.Document.Quote(v.Text) }
