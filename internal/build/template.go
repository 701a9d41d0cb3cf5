package build

import (
	"github.com/plumbline-iac/plumbline/internal/base/serialize"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/build/fill"
)

// TemplateArgs is a file with slots, and their values.
type TemplateArgs struct {
	Template Text           `required:"true" doc:"The contents of a file with slots, which are names in angle brackets."`
	Values   serialize.Node `doc:"A string, a number or a boolean for each slot, by its name."`
}

// maxTemplate is four times what EC2 takes, which leaves room for UTF-16 and CRLF. Text in gzip may be twice that.
const maxTemplate = 4 * boot.MaxSize

// FromTemplate fills a file's slots, quoting each value as its place needs.
func FromTemplate(args TemplateArgs, options Options) Result {
	j := job{Options: options}
	text := j.fill(args)
	return j.finish(document{{text, fromText(argument("Template"))}}, boot.Reader{})
}

// fill returns nothing while a value is unknown.
func (j *job) fill(args TemplateArgs) string {
	at, limit := argument("Template"), maxTemplate
	if j.Gzip {
		limit *= 2
	}
	if size := len(args.Template.Value); size > limit {
		j.refuse(at, "it is %d bytes, and EC2 takes %d of user data", size, boot.MaxSize)
		return ""
	}
	template, err := asSaved(args.Template.Value)
	j.refuseError(at, err)
	values := map[string]serialize.Node{}
	for _, entry := range args.Values.Entries {
		if value := entry.Value; value.Kind == serialize.Null && !value.Unknown || value.Kind >= serialize.List {
			j.refuse(Place{Argument: "Values", Keys: "." + entry.Name()}, "it is not a string, a number or a boolean")
		}
		values[entry.Key.Text] = entry.Value
	}
	if len(j.faults) > 0 || args.Template.Unknown || args.Values.Unknown {
		return ""
	}
	filled, faults := fill.Fill(template, values)
	for _, fault := range faults {
		if fault.Line == 0 {
			j.refuse(argument("Values"), "%s", fault.Message)
		} else {
			j.refuse(Place{Argument: at.Argument, Line: fault.Line}, "%s", fault.Message)
		}
	}
	if j.Unknown {
		return ""
	}
	return filled
}
