package userdata

import (
	"errors"
	"fmt"
	"maps"
	"mime"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/plumbline-iac/plumbline/internal/base/serialize"
	"github.com/plumbline-iac/plumbline/internal/gosdk/resolve"
)

// Part is one part of a MIME document. [Script], [CloudConfig] and [NodeConfig] make the usual ones; write the struct
// for any other type, or for text that you already have.
type Part struct {
	// ContentType is a media type without parameters, such as "text/cloud-boothook".
	ContentType string
	// Content is not encoded. A part whose content is nil or empty is left out.
	Content pulumi.StringPtrInput
}

const (
	scriptType      = "text/x-shellscript"
	boothookType    = "text/cloud-boothook"
	cloudConfigType = "text/cloud-config"
	nodeConfigType  = "application/node.eks.aws"
)

// Script returns a part that runs once, late in the first boot. It must start with #!; white space before that is
// dropped. To put Outputs into a script, see outputs.Template and its shellQuote.
func Script(text pulumi.StringPtrInput) Part { return Part{ContentType: scriptType, Content: text} }

// CloudConfig returns a part that holds config as cloud-init's YAML. Outputs may be at any depth in it.
func CloudConfig(config pulumi.MapInput) Part {
	return documentPart("CloudConfig", cloudConfigType, config, func(config serialize.Node) (string, error) {
		text, err := serialize.YAML(config)
		return "#cloud-config\n" + text, err
	})
}

func documentPart(name, contentType string, data pulumi.MapInput, write func(serialize.Node) (string, error)) Part {
	content := resolve.Text("userdata."+name, data, func(_ *resolve.Scope, data resolve.Value) (string, error) {
		document, err := data.Document()
		if err != nil || document.Empty() {
			return "", err
		}
		return write(document)
	})
	return Part{ContentType: contentType, Content: content}
}

type part struct{ contentType, content string }

func readParts(given resolve.Value) ([]part, error) {
	var parts []part
	var errs []error
	setBy := map[string]int{}
	for i, item := range given.Items {
		p, err := readPart(item.Field("ContentType").Text(), item.Field("Content").Text())
		if err == nil && p.contentType == cloudConfigType {
			err = refuseReplacing(setBy, i, p.content, item.Field("Content").Secret)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("parts[%d]: %w", i, err))
		} else if strings.TrimSpace(p.content) != "" {
			parts = append(parts, p)
		}
	}
	return parts, errors.Join(errs...)
}

func readPart(contentType, content string) (part, error) {
	if content == "" {
		return part{}, nil
	}
	mediaType, parameters, err := mime.ParseMediaType(contentType)
	if err != nil || len(parameters) > 0 || !strings.Contains(mediaType, "/") || strings.HasPrefix(mediaType, "multipart/") {
		return part{}, fmt.Errorf("%q is not the type of a single part; give one without parameters, such as %q", contentType, boothookType)
	}
	if !strings.HasPrefix(mediaType, "text/") && mediaType != nodeConfigType {
		return part{mediaType, content}, nil
	}
	if content, err = asSaved(content); err != nil || !utf8.ValidString(content) {
		return part{}, errors.New("the content is not text; save it as UTF-8")
	}
	if strings.HasPrefix(mediaType, scriptType) || mediaType == boothookType {
		content = strings.TrimLeft(content, " \t\r\n")
	}
	if strings.HasPrefix(mediaType, scriptType) && content != "" && !strings.HasPrefix(content, "#!") {
		return part{}, errors.New("a script must start with a line such as #!/bin/bash, or cloud-init cannot run it")
	}
	return part{mediaType, content}, nil
}

// asSaved undoes what an editor adds to a file: a byte-order mark, UTF-16, and CRLF. As in cloud-init, the first line
// says whether lines end in CRLF, so that a carriage return inside a Unix file stays.
func asSaved(file string) (string, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), file)
	if first, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, "\r") {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	return text, err
}

// refuseReplacing catches a cloud-config whose list or map would take the place of an earlier part's, which is what
// cloud-init does unless told how to merge. setBy records which part set each key.
func refuseReplacing(setBy map[string]int, index int, content string, secret bool) error {
	var config map[string]yaml.Node
	// Faults in the YAML itself are the policies' to report.
	_ = yaml.Unmarshal([]byte(content), &config)
	_, hasHow := config["merge_how"]
	_, hasType := config["merge_type"]
	for _, key := range slices.Sorted(maps.Keys(config)) {
		if earlier, set := setBy[key]; set && !hasHow && !hasType {
			name := serialize.Entry{Key: serialize.Text(key), Secret: secret}.Name()
			return fmt.Errorf("cloud-init would drop the %s of parts[%d] for this part's; join the two, or set merge_how", name, earlier)
		}
		if len(config[key].Content) > 0 {
			setBy[key] = index
		}
	}
	return nil
}
