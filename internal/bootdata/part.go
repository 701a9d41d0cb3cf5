package bootdata

import (
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-iac/plumbline/internal/check"
	"github.com/plumbline-iac/plumbline/internal/credential"
	"github.com/plumbline-iac/plumbline/internal/shell"
	"github.com/plumbline-iac/plumbline/internal/stringified"
	"github.com/plumbline-iac/plumbline/internal/yamltree"
)

// The programs whose calls policies ask about.
const (
	BootstrapScript = "bootstrap.sh"
	Nodeadm         = "nodeadm"
)

// Part is a MIME part, or the whole of a bare document.
type Part struct {
	Document *Document
	// Number counts from 1; it is 0 for a bare document.
	Number int
	// ContentType is as declared, in lower case.
	ContentType string
	Kind        Kind
	// Body is decoded, and has no byte order mark. Line is the document's line on which it starts.
	Body string
	Line int
	// Encoded is set where Body is not the document's own text.
	Encoded, BOM bool
	// Nested is set inside an inner multipart, which nodeadm does not search.
	Nested bool
	// Jinja is set where cloud-init renders the part before it reads it.
	Jinja bool
	// Spoilt is set where the part holds a stringified Output or could not be decoded, so that any other fault in it
	// would only follow from that one.
	Spoilt bool

	// Script and YAML parse the body on first use. For cloud-config, Script has the calls in runcmd and bootcmd.
	Script func() shell.Script
	YAML   func() yamltree.Tree
}

func (p *Part) prepare() {
	p.Jinja = isJinja(p.Body)
	if len(p.Document.Outputs) > 0 || p.Encoded {
		p.Spoilt = p.Spoilt || slices.ContainsFunc(stringified.Find(p.Body), func(m stringified.Match) bool { return !m.Likely })
	}
	p.YAML = sync.OnceValue(func() yamltree.Tree { return yamltree.Parse(p.Body) })
	p.Script = sync.OnceValue(p.parseScript)
}

func (p *Part) parseScript() shell.Script {
	switch p.Kind {
	case Script, Boothook:
		// The marker is a comment to the shell, but hides the #! line.
		if body := strings.ReplaceAll(p.Body, "\r\n", "\n"); shell.IsShell(p.Program()) {
			return shell.Parse(body, BootstrapScript, Nodeadm)
		}
	case CloudConfig:
		return p.commands()
	}
	return shell.Script{}
}

// Program returns a script as cloud-init writes it out.
func (p *Part) Program() string {
	body := p.Body
	if p.Jinja {
		_, body, _ = strings.Cut(strings.TrimSpace(body), "\n")
	}
	if p.Kind == Boothook {
		return strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(body), "#cloud-boothook"))
	}
	return body
}

func (p *Part) commands() shell.Script {
	var script shell.Script
	for _, key := range []string{"bootcmd", "runcmd"} {
		for _, item := range yamltree.Items(yamltree.Get(p.YAML().Root, key)) {
			command := item.Value
			for _, word := range yamltree.Items(item) {
				command += "'" + strings.ReplaceAll(word.Value, "'", `'\''`) + "' "
			}
			if !strings.Contains(command, BootstrapScript) && !strings.Contains(command, Nodeadm) {
				continue
			}
			for _, call := range shell.Parse(command, BootstrapScript, Nodeadm).Calls {
				call.Line = yamltree.LineOf(item, call.Line)
				for i := range call.Args {
					call.Args[i].Line, call.Args[i].Column = yamltree.LineOf(item, call.Args[i].Line), 0
				}
				script.Calls = append(script.Calls, call)
			}
		}
	}
	return script
}

// Position is a place in a part's body. Both numbers count from 1; a column of 0 is not known.
type Position struct {
	Part         *Part
	Line, Column int
}

// At returns a position in the body.
func (p *Part) At(line, column int) Position { return Position{Part: p, Line: line, Column: column} }

// AtNode returns the position of a node of the body's YAML.
func (p *Part) AtNode(node *yamltree.Node) Position { return p.At(node.Line, node.Column) }

// AtOffset returns the position of a byte of the body.
func (p *Part) AtOffset(offset int) Position {
	before := p.Body[:offset]
	return p.At(strings.Count(before, "\n")+1, len([]rune(before[strings.LastIndexByte(before, '\n')+1:]))+1)
}

// Start returns the position of the body's first line that is not blank.
func (p *Part) Start() Position {
	return p.AtOffset(len(p.Body) - len(strings.TrimLeft(p.Body, " \t\r\n")))
}

// Finding returns a certain finding at the position, with the line as its excerpt unless that may be secret.
func (at Position) Finding(fault, effect, fix string) check.Finding {
	part := at.Part
	finding := part.Document.Finding(fault, effect, fix)
	// Parsers place some errors after the last line.
	line := min(max(at.Line, 1), strings.Count(strings.TrimSuffix(part.Body, "\n"), "\n")+1)
	finding.Part, finding.Line, finding.Column = part.Number, part.Line+line-1, at.Column
	if part.Encoded {
		finding.Line, finding.Column = part.Line, 0
	}
	if !part.Document.Node.Secret() {
		finding.Excerpt = credential.RedactedLine(part.Body, line)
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
