package build

import (
	"errors"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/plumbline-iac/plumbline/internal/base/serialize"
	"github.com/plumbline-iac/plumbline/internal/boot"
)

// ECSArgs describes an ECS container instance on Amazon Linux.
type ECSArgs struct {
	ClusterName Text           `required:"true" doc:"The name of the ECS cluster to join."`
	Config      serialize.Node `doc:"Further variables of /etc/ecs/ecs.config. A map or a list is written as JSON."`
	Parts       []Part         `doc:"Further parts. They run before the agent starts."`
}

const clusterVariable = "ECS_CLUSTER"

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// ECS writes a MIME document with the given parts, and a last script that adds to the agent's configuration.
func ECS(args ECSArgs, options Options) Result {
	j := job{Options: options}
	at := argument("ClusterName")
	if j.Karpenter {
		j.refuse(argument("Karpenter"), "Karpenter starts only EKS nodes")
	}
	if args.ClusterName.missing() {
		j.refuse(at, "it is not set; the instance would join the cluster named default")
	}
	line, err := variable(clusterVariable, serialize.Text(args.ClusterName.Value))
	j.refuseError(at, err)
	// Every line holds =, so none ends the here-document. The agent's unit starts by itself, after cloud-init.
	script := document{{text: "#!/bin/bash\nset -o errexit\nmkdir -p /etc/ecs\ncat >>/etc/ecs/ecs.config <<'EOF'\n"}, {line, fromValue(at)}}
	for _, entry := range args.Config.Known().Entries {
		at := Place{Argument: "Config", Keys: "." + entry.Name()}
		if entry.Key.Text == clusterVariable {
			j.refuse(at, "this is set already by ClusterName; set it in one place")
		} else if entry.Value.Kind != serialize.Null {
			line, err := variable(entry.Key.Text, entry.Value)
			j.refuseError(at, err)
			script = append(script, passage{line, fromValue(at)})
		}
	}
	own := part{contentType: ScriptType, content: append(script, passage{text: "EOF\n"})}
	return j.finish(multipart(append(j.parts(args.Parts), own)), boot.Reader{Merger: boot.Nobody, ECS: true})
}

// variable returns a line of ecs.config, which has no quotes and no escapes.
func variable(name string, value serialize.Node) (line string, err error) {
	text := value.Text
	if value.Kind >= serialize.List {
		text, err = serialize.JSON(value)
	}
	switch {
	case !variableName.MatchString(name):
		err = errors.New("a variable's name holds only letters, digits and _")
	case !utf8.ValidString(text):
		err = serialize.ErrNotUTF8
	case strings.ContainsFunc(text, unicode.IsControl):
		err = errors.New("a value in ecs.config is one line of text; give JSON as a map or a list")
	}
	return name + "=" + text + "\n", err
}
