package outputs

import (
	"errors"
	"fmt"
	"strings"
	"text/template"
	"text/template/parse"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/internal/gosdk/resolve"
)

// Template runs a text/template on data, which may have Outputs at any depth in its structs, maps, slices and pointers.
// A missing key is an error, and so is printing a nil.
//
// Values are inserted as they are. These functions are added; each takes its value last, so that it can end a pipeline:
//
//	shellQuote VALUE       one word for a POSIX shell
//	powerShellQuote VALUE  one argument for PowerShell
//	quote VALUE            a double-quoted string for YAML or TOML
//	toJson VALUE           JSON on one line, with fields named as YAML names them
//	base64 VALUE           standard base64, on one line
//	join SEPARATOR LIST    the items, with the separator between them
//	indent N VALUE         N spaces before each line that is not empty
func Template(text string, data any) pulumi.StringOutput {
	return resolve.Text("outputs.Template", data, func(scope *resolve.Scope, value resolve.Value) (string, error) {
		parsed, err := template.New("text").Option("missingkey=error").Funcs(templateFuncs).Parse(text)
		if err != nil || scope.Unknown {
			return "", err
		}
		for _, defined := range parsed.Templates() {
			refuseNil(defined.Root)
		}
		var out strings.Builder
		plain := value.Plain()
		err = parsed.Funcs(template.FuncMap{"toJson": toJSON(resolve.OriginsOf(value, plain))}).Execute(&out, plain)
		if err != nil && scope.Secret {
			return "", withoutValues(err)
		}
		return out.String(), err
	})
}

// refuseNil pipes whatever an action prints through a check. Otherwise a nil would come out as "<no value>".
func refuseNil(list *parse.ListNode) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		var branch parse.BranchNode
		switch node := node.(type) {
		case *parse.ActionNode:
			if len(node.Pipe.Decl) == 0 {
				call := node.Pipe.Cmds[0].Copy().(*parse.CommandNode)
				call.Args = []parse.Node{parse.NewIdentifier(printing).SetPos(node.Pos), &parse.StringNode{Quoted: node.Pipe.String()}}
				node.Pipe.Cmds = append(node.Pipe.Cmds, call)
			}
		case *parse.IfNode:
			branch = node.BranchNode
		case *parse.RangeNode:
			branch = node.BranchNode
		case *parse.WithNode:
			branch = node.BranchNode
		}
		refuseNil(branch.List)
		refuseNil(branch.ElseList)
	}
}

// withoutValues keeps the place of an error, and of its cause only what cannot quote the data.
func withoutValues(err error) error {
	place, cause, _ := strings.Cut(err.Error(), ">: ")
	switch {
	case errors.Is(err, errNil):
		cause = errNil.Error()
	case !strings.HasPrefix(cause, "map has no entry for key"):
		cause = "failed; the cause is not shown, since the data holds a secret"
	}
	return fmt.Errorf("%s>: %s", place, cause)
}
