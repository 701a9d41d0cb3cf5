package boot

import (
	"net/textproto"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-iac/plumbline/internal/base/memo"
	"github.com/plumbline-iac/plumbline/internal/base/shell"
	"github.com/plumbline-iac/plumbline/internal/base/stringified"
	"github.com/plumbline-iac/plumbline/internal/base/yamltree"
)

// The programs whose calls policies ask about.
const (
	BootstrapScript = "bootstrap.sh"
	Nodeadm         = "nodeadm"
)

var bootstrapPrograms = []string{BootstrapScript, Nodeadm}

// BootstrapPath is where EKS's AMIs have BootstrapScript.
const BootstrapPath = "/etc/eks/" + BootstrapScript

// Part is a MIME part, or the whole of a bare document.
type Part struct {
	Document *Document
	// Number counts from 1; it is 0 for a bare document.
	Number int
	// ContentType is as declared, in lower case.
	ContentType string
	Header      textproto.MIMEHeader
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

	// length is that of the body as it stands in the document.
	length int
	shared memo.Table
}

// Span returns where the part's body stands in the document's Text, with the line break before the next boundary.
func (p *Part) Span() (start, end int) {
	start = len(p.Document.Text)
	if starts := lineStarts(p.Document.Whole()); p.Line <= len(starts) {
		start = starts[p.Line-1]
	}
	return start, start + p.length
}

// IsShell reports whether the part is a script for a shell whose syntax is bash's, or part of it.
func (p *Part) IsShell() bool {
	return (p.Kind == Script || p.Kind == Boothook) && shell.IsShell(p.Program())
}

// PerPart returns a function that runs compute once for each part.
func PerPart[T any](compute func(*Part) T) func(*Part) T {
	return memo.Per(func(p *Part) *memo.Table { return &p.shared }, compute)
}

func (p *Part) prepare() {
	p.Jinja = isJinja(p.Body)
	if len(p.Document.Outputs) > 0 || p.Encoded {
		p.Spoilt = p.Spoilt || slices.ContainsFunc(stringified.Find(p.Body), func(m stringified.Match) bool { return !m.Likely })
	}
	p.YAML = sync.OnceValue(p.parseYAML)
	p.Script = sync.OnceValue(func() shell.Script { return p.parseScript(bootstrapPrograms) })
}

func (p *Part) parseYAML() yamltree.Tree {
	switch p.Kind {
	case CloudConfig:
		return yamltree.ParsePyYAML(p.Body)
	case NodeConfig:
		return yamltree.ParseKubernetes(p.Body)
	}
	return yamltree.Parse(p.Body)
}

func (p *Part) parseScript(watched []string) shell.Script {
	switch p.Kind {
	case Script, Boothook:
		// The marker is a comment to the shell, but hides the #! line.
		if body := strings.ReplaceAll(p.Body, "\r\n", "\n"); shell.IsShell(p.Program()) {
			return parseShell(body, watched)
		}
	case CloudConfig:
		return p.commands(watched)
	}
	return shell.Script{}
}

// parseShell keeps EKS's own bootstrap.sh. Other software has a script of that name too.
func parseShell(text string, watched []string) shell.Script {
	script := shell.Parse(text, watched...)
	script.Calls = slices.DeleteFunc(script.Calls, func(call shell.Call) bool {
		return call.Program == BootstrapScript && path.Clean(call.Path) != BootstrapPath
	})
	return script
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

func (p *Part) commands(watched []string) shell.Script {
	const maxCommands = 20
	var script shell.Script
	// cloud-init joins the entries into one script, so a test or an exit in one may decide whether a later one runs.
	tested := false
	for _, key := range []string{"bootcmd", "runcmd"} {
		for _, item := range yamltree.Items(yamltree.Get(p.YAML().Root, key)) {
			words := []string{item.Value}
			for _, word := range yamltree.Items(item) {
				words = append(words, "'"+strings.ReplaceAll(word.Value, "'", `'\''`)+"'")
			}
			command := strings.Join(words, " ")
			earlier := tested
			tested = tested || slices.Contains(strings.Fields(item.Value), "exit") ||
				slices.Contains([]string{"then", "do", "in", "{"}, lastWord(item.Value))
			if len(script.Calls) >= maxCommands || !slices.ContainsFunc(watched, func(program string) bool { return strings.Contains(command, program) }) {
				continue
			}
			for _, call := range parseShell(command, watched).Calls {
				call.Line, call.Guarded = yamltree.LineOf(item, call.Line), call.Guarded || earlier
				for i := range call.Args {
					call.Args[i].Line, call.Args[i].Column = yamltree.LineOf(item, call.Args[i].Line), 0
				}
				script.Calls = append(script.Calls, call)
			}
		}
	}
	return script
}

// CallsOf parses a shell script or cloud-config's commands anew, for the calls of some programs.
func (p *Part) CallsOf(programs ...string) []shell.Call {
	if p.Spoilt || p.Jinja {
		return nil
	}
	return p.parseScript(programs).Calls
}

// IsRendered reports whether cloud-init heeds a Jinja marker in a part of this type.
func (p *Part) IsRendered() bool {
	kind, known := ContentTypes[p.ContentType]
	return !known || kind == Unrecognised || p.ContentType == "text/x-shellscript"
}

func lastWord(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexAny(text, " \n")+1:]
}
