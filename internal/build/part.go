package build

import (
	"errors"
	"fmt"
	"mime"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/base/serialize"
	"github.com/plumbline-iac/plumbline/internal/boot"
)

// Part is one part of a MIME document.
type Part struct {
	Script      Text           `doc:"A script that starts with #!. It runs once, late in the first boot."`
	CloudConfig serialize.Node `doc:"Settings to write as cloud-init's YAML."`
	NodeConfig  serialize.Node `doc:"The spec of a further NodeConfig for AL2023, for such settings as containerd, instance and featureGates."`
	ContentType Text           `doc:"The media type of content, such as text/cloud-boothook."`
	Content     Text           `doc:"A part of any type, not encoded."`
}

// The types of the usual parts.
const (
	ScriptType      = "text/x-shellscript"
	CloudConfigType = "text/cloud-config"
	NodeConfigType  = boot.NodeConfigType
	boothookType    = "text/cloud-boothook"
)

// CloudConfig writes the content of a cloud-config part, or nothing if there are no settings.
func CloudConfig(config serialize.Node) (string, error) {
	if config.Empty() {
		return "", nil
	}
	text, err := serialize.YAML(config)
	return "#cloud-config\n" + text, err
}

// NodeConfig writes the content of a part for nodeadm, or nothing if the spec is empty.
func NodeConfig(spec serialize.Node) (string, error) {
	if spec.Empty() {
		return "", nil
	}
	return serialize.YAML(serialize.Object(
		serialize.Field("apiVersion", serialize.Text("node.eks.aws/v1alpha1")),
		serialize.Field("kind", serialize.Text("NodeConfig")),
		serialize.Field("spec", spec),
	))
}

// part is a Part as it will be written.
type part struct {
	contentType string
	content     document
	// at is zero for the builder's own part.
	at Place
}

// parts reads the parts, and leaves out the empty ones.
func (j *job) parts(given []Part) []part {
	var parts []part
	for i, item := range given {
		at := argument("Parts[%d]", i)
		p, err := readPart(at, item, j.Secret)
		if j.refuseError(at, err); err == nil && strings.TrimSpace(p.content.String()) != "" {
			parts = append(parts, p)
		}
	}
	return parts
}

// typed returns the part's type and content, in whichever way they were given. Data is secret if any argument is.
func (p Part) typed(secret bool) (contentType, content Text, err error) {
	cloudConfig, cloudErr := CloudConfig(p.CloudConfig)
	nodeConfig, nodeErr := NodeConfig(p.NodeConfig)
	ways := [][2]Text{
		{p.ContentType, p.Content},
		{{Value: ScriptType}, p.Script},
		{{Value: CloudConfigType}, {Value: cloudConfig, Secret: secret, Unknown: !p.CloudConfig.Whole()}},
		{{Value: NodeConfigType}, {Value: nodeConfig, Secret: secret, Unknown: !p.NodeConfig.Whole()}},
	}
	ways = slices.DeleteFunc(ways, func(way [2]Text) bool { return way[1].Value == "" })
	switch err := errors.Join(cloudErr, nodeErr); {
	case err != nil || len(ways) == 0:
		return Text{}, Text{}, err
	case len(ways) > 1 || p.Content.Value == "" && p.ContentType.Value != "":
		return Text{}, Text{}, errors.New("give only one of script, cloudConfig, nodeConfig, and content with its contentType")
	}
	return ways[0][0], ways[0][1], nil
}

var installsHostKey = regexp.MustCompile(`(?m)^\s*"?ssh_keys"?:|/ssh_host_\w+_key\b`)

func readPart(at Place, given Part, secret bool) (part, error) {
	contentType, content, err := given.typed(secret)
	if err != nil || content.Value == "" || content.Unknown || contentType.Unknown {
		return part{}, err
	}
	mediaType, parameters, err := mime.ParseMediaType(contentType.Value)
	// The writer says what the charset is, where that matters.
	delete(parameters, "charset")
	if err != nil || len(parameters) > 0 || !strings.Contains(mediaType, "/") || strings.HasPrefix(mediaType, "multipart/") {
		return part{}, fmt.Errorf("%s is not the type of a single part; give one such as %q, with no parameter but charset",
			prop.Quote(contentType.Value, contentType.Secret), boothookType)
	}
	text := content.Value
	if strings.HasPrefix(mediaType, "text/") || mediaType == NodeConfigType {
		if text, err = asSaved(text); err != nil {
			return part{}, err
		}
	}
	lines := strings.Count(text, "\n")
	if strings.HasPrefix(mediaType, ScriptType) || mediaType == boothookType {
		text = strings.TrimLeft(text, " \t\r\n")
	}
	if strings.HasPrefix(mediaType, ScriptType) && text != "" && !strings.HasPrefix(text, "#!") {
		return part{}, errors.New("a script must start with a line such as #!/bin/bash, or cloud-init cannot run it")
	}
	from := func(line int, _ string) source {
		found := source{Place: at, hostKey: content.Secret && installsHostKey.MatchString(text)}
		if (mediaType == CloudConfigType || mediaType == NodeConfigType) && !content.Secret {
			found.Keys = strings.Join(yamlPath(text, line), "")
		}
		if found.Keys == "" {
			found.Line = line + lines - strings.Count(text, "\n")
		}
		return found
	}
	return part{contentType: mediaType, content: document{{text, from}}, at: at}, nil
}

// asSaved undoes what an editor adds to a file: a byte-order mark, UTF-16, and CRLF. As in cloud-init, the first line
// says whether lines end in CRLF, so that a carriage return inside a Unix file stays.
func asSaved(file string) (string, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), file)
	if err != nil || !utf8.ValidString(text) {
		return "", errors.New("the content is not text; save it as UTF-8")
	}
	if first, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, "\r") {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	return text, nil
}
