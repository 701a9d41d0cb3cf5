package boot

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
)

// Kind is what a part is. Its value is its name in messages.
type Kind string

// The kinds.
const (
	Blank       Kind = "empty"
	Multipart   Kind = "MIME multipart"
	Script      Kind = "a script"
	Boothook    Kind = "a boothook"
	CloudConfig Kind = "cloud-config"
	// Directive is the rest of what cloud-init takes: includes, archives, patches and part handlers.
	Directive   Kind = "a cloud-init directive"
	NodeConfig  Kind = "a NodeConfig"
	TOML        Kind = "Bottlerocket TOML"
	WindowsTags Kind = "Windows user data"
	// PowerShell has no tags around it, as Karpenter takes it.
	PowerShell   Kind = "PowerShell"
	WindowsYAML  Kind = "EC2Launch YAML"
	Unrecognised Kind = "in no known format"
)

// NodeConfigType is the only MIME type that nodeadm reads.
const NodeConfigType = "application/node.eks.aws"

const jinjaMarker = "## template: jinja"

// markers are cloud-init's first lines, longest first. It matches them ignoring case and leading white space.
var markers = []struct {
	prefix string
	kind   Kind
}{
	{"#cloud-config-archive", Directive},
	{"#cloud-config-jsonp", Directive},
	{"#cloud-boothook", Boothook},
	{"#part-handler", Directive},
	{"#cloud-config", CloudConfig},
	{"#include", Directive},
	{"#upstart-job", Directive},
	{"#!", Script},
}

// ContentTypes maps the MIME types that a consumer takes to their kinds. Unrecognised means that the marker decides.
var ContentTypes = map[string]Kind{
	"text/x-shellscript":              Script,
	"text/x-shellscript-per-boot":     Script,
	"text/x-shellscript-per-instance": Script,
	"text/x-shellscript-per-once":     Script,
	"text/cloud-boothook":             Boothook,
	"text/cloud-config":               CloudConfig,
	"text/cloud-config-archive":       Directive,
	"text/cloud-config-jsonp":         Directive,
	"text/x-include-url":              Directive,
	"text/x-include-once-url":         Directive,
	"text/part-handler":               Directive,
	"text/upstart-job":                Directive,
	"text/plain":                      Unrecognised,
	"text/x-not-multipart":            Unrecognised,
	"text/jinja2":                     Unrecognised,
	NodeConfigType:                    NodeConfig,
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

func isJinja(text string) bool { return hasPrefixFold(strings.TrimSpace(text), jinjaMarker) }

// marked returns the kind that cloud-init sees in a text's first line, or in the second after the Jinja marker.
func marked(text string) Kind {
	text = strings.TrimSpace(text)
	if isJinja(text) {
		_, rest, _ := strings.Cut(text, "\n")
		if isJinja(rest) {
			return Directive
		}
		if kind := marked(rest); kind != Unrecognised {
			return kind
		}
		return Directive // the marker may come from the template
	}
	for _, marker := range markers {
		if hasPrefixFold(text, marker.prefix) {
			return marker.kind
		}
	}
	return Unrecognised
}

// Sniff returns the kind of a text that has no MIME type.
func Sniff(text string) Kind {
	trimmed := strings.TrimSpace(text)
	switch kind := marked(text); {
	case trimmed == "":
		return Blank
	// To nodeadm, #cloud-config is a comment.
	case kind == CloudConfig && hasLine(text, "kind: NodeConfig"):
		return NodeConfig
	case kind != Unrecognised:
		return kind
	case LooksLikeNodeConfig(text):
		return NodeConfig
	case LooksLikeTOML(text):
		return TOML
	case hasLine(text, "version:") && hasLine(text, "tasks:"):
		return WindowsYAML
	}
	lower := strings.ToLower(trimmed)
	if strings.Contains(lower, "<powershell>") || strings.Contains(lower, "</powershell>") ||
		strings.HasPrefix(lower, "<script>") || strings.HasPrefix(lower, "<persist>") {
		return WindowsTags
	}
	return Unrecognised
}

func hasLine(text, prefix string) bool {
	return strings.HasPrefix(text, prefix) || strings.Contains(text, "\n"+prefix)
}

// firstContent returns the first line that is not blank, a comment or a YAML document marker.
func firstContent(text string) string {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line != "---" && !strings.HasPrefix(line, "#") {
			return line
		}
	}
	return ""
}

var (
	nodeConfigStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:\{|["']?(?:apiVersion|kind|spec|metadata)["']? *:)`)
	})
	settingsStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\[[\[" ]*settings["' ]*[.\]]|"?settings"?(?:\.[^=]*=| *= *\{))`)
	})
)

// LooksLikeNodeConfig reports whether a text is meant as a NodeConfig, and is not a script that writes one.
func LooksLikeNodeConfig(text string) bool {
	return (strings.Contains(text, "node.eks.aws") || strings.Contains(text, "kind: NodeConfig")) && nodeConfigStart().MatchString(firstContent(text)) &&
		(marked(text) != Script || !strings.HasPrefix(firstContent(text), "{"))
}

// LooksLikeTOML reports whether a text is meant as Bottlerocket's settings.
func LooksLikeTOML(text string) bool {
	if !strings.Contains(text, "settings") {
		return false
	}
	first := firstContent(text)
	return settingsStart().MatchString(first) ||
		marked(text) == Unrecognised && (strings.HasPrefix(first, "[") || strings.Contains(first, " = ")) && hasLine(text, "[settings.")
}

// HidesMIME reports whether a text is MIME multipart under comment lines.
func HidesMIME(text string) bool {
	first := firstContent(text)
	return (hasPrefixFold(first, "mime-version:") || hasPrefixFold(first, "content-type:")) && strings.HasPrefix(strings.TrimSpace(text), "#") &&
		strings.Contains(strings.ToLower(text[:min(len(text), 4096)]), "content-type: multipart/")
}

// KindOf returns what cloud-init or nodeadm takes a MIME part for. The media type is in lower case, without parameters.
func KindOf(mediaType, body string) Kind {
	kind, known := ContentTypes[cmp.Or(mediaType, "text/plain")]
	switch byMarker := marked(body); {
	case kind != NodeConfig && strings.TrimSpace(body) == "":
		return Blank
	case !known:
		return Unrecognised
	case byMarker != Unrecognised && (kind == Unrecognised || mediaType == "text/x-shellscript"):
		return byMarker
	}
	return kind
}
