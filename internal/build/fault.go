package build

import (
	"fmt"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/printable"
	"github.com/plumbline-iac/plumbline/internal/base/serialize"
)

// Place is where in the arguments a fault lies. The zero Place is the user data as a whole.
type Place struct {
	// Argument is a path of Go's field names, such as Cluster.Name or Parts[0].
	Argument string
	// Keys goes on into the caller's own data, as in .kubernetes.max-pods.
	Keys string
	// Line counts from the top of the argument's text, and 0 means none.
	Line int
}

func argument(format string, args ...any) Place { return Place{Argument: fmt.Sprintf(format, args...)} }

// Fault is something wrong with the arguments. It holds no secret.
type Fault struct {
	Place
	Message string
	// Rule is the name by which a caller may waive the fault, if they may: a policy, or policy/rule.
	Rule string
	// Excerpt is the faulty line of a text.
	Excerpt string
}

// ErrorAt returns the fault of an argument, or of the value inside it that a serialize error is about.
func ErrorAt(at Place, err error) Fault {
	keys, cause := serialize.Locate(err)
	at.Keys += strings.Join(keys, "")
	return Fault{Place: at, Message: cause.Error()}
}

// Words words the fault for a terminal. spell gives an argument's name in the caller's language.
func (f Fault) Words(spell func(argument string) string) string {
	words := f.Message
	if f.Line > 0 {
		words = fmt.Sprintf(", line %d: %s", f.Line, words)
	} else if f.Argument != "" {
		words = ": " + words
	}
	if f.Argument != "" {
		words = spell(f.Argument) + f.Keys + words
	}
	if f.Rule != "" {
		words += " (" + f.Rule + ")"
	}
	if f.Excerpt != "" {
		return printable.Line(words) + "\n    " + printable.Line(f.Excerpt)
	}
	return printable.Line(words)
}
