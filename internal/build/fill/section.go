package fill

import (
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"regexp"
	"strings"
)

// section is a stretch of the template in one language: the whole of it, or the body of a MIME part.
type section struct {
	template    string
	start, end  int
	contentType string
	slots       []*slot
}

// split returns the sections, and the boundary if the template is MIME. Where it is broken, the rest is in no section.
func split(template string) (sections []section, boundary string) {
	whole := []section{{template: template, end: len(template)}}
	message, err := mail.ReadMessage(strings.NewReader(template))
	if err != nil {
		return whole, ""
	}
	_, parameters, _ := mime.ParseMediaType(message.Header.Get("Content-Type"))
	if boundary = parameters["boundary"]; boundary == "" {
		return whole, ""
	}
	parts := multipart.NewReader(message.Body, boundary)
	for from := 0; ; {
		part, err := parts.NextRawPart()
		if err != nil {
			return sections, boundary
		}
		body, err := io.ReadAll(part)
		at := strings.Index(template[from:], "\n"+string(body)+"\n--"+boundary)
		if err != nil || at < 0 {
			return sections, boundary
		}
		start := from + at + 1
		from = start + len(body)
		contentType, _, _ := mime.ParseMediaType(part.Header.Get("Content-Type"))
		sections = append(sections, section{template: template, start: start, end: from, contentType: contentType})
	}
}

var (
	shellStart   = regexp.MustCompile(`^\s*(#cloud-boothook\s+)?#![^\n]*\b(ba|da|k)?sh\b`)
	yamlStart    = regexp.MustCompile(`(?i)^\s*#cloud-config\s`)
	nodeConfig   = regexp.MustCompile(`(?m)^\s*\{?\s*"?apiVersion"?: *["']?node\.eks\.aws/`)
	tomlSettings = regexp.MustCompile(`(?m)^\s*\[*settings[.\]]`)
	windowsTag   = regexp.MustCompile(`(?m)^\s*<(powershell|script)>`)
	// A template or a script may hold any of the others' marks further down.
	otherStart = regexp.MustCompile(`^\s*(#!|## *template:|#cloud-boothook)`)
)

// spell settles each slot that the section's language can judge. The others stay limited to inert values.
func (s section) spell() {
	switch text := s.template[s.start:s.end]; {
	case shellStart.MatchString(text):
		s.spellShell()
	case otherStart.MatchString(text):
	case yamlStart.MatchString(text) || s.contentType == "text/cloud-config":
		s.spellData(yamlFormat)
	case windowsTag.MatchString(text):
		s.spellWindows()
	case tomlSettings.MatchString(text) && s.contentType == "":
		s.spellData(tomlFormat)
	case nodeConfig.MatchString(text) || s.contentType == "application/node.eks.aws":
		s.spellData(yamlFormat)
	}
}

// spellWindows has no parser to tell it what is quoted, and outside quotes a comma makes a list.
func (s section) spellWindows() {
	for _, slot := range s.slots {
		around := s.template[max(slot.start-1, 0):slot.start] + s.template[slot.end:min(slot.end+1, len(s.template))]
		if strings.Contains(slot.value.Text, ",") && around != `""` && around != `''` && slot.refusal == "" {
			slot.refusal = "PowerShell would split it at its comma; put the slot alone in quotes"
		}
	}
}

// with returns the section's text with each slot replaced.
func (s section) with(replacement func(index int, slot *slot) string) string {
	var out strings.Builder
	from := s.start
	for i, slot := range s.slots {
		out.WriteString(s.template[from:slot.start] + replacement(i, slot))
		from = slot.end
	}
	return out.String() + s.template[from:s.end]
}

// markers returns a word for each slot that is found nowhere else, to see where a parser puts it. Markers start with
// the prefix and go on in digits.
func (s section) markers(prefix string) []string {
	taken := s.with(func(_ int, slot *slot) string { return slot.value.Text })
	salt := 73100
	for strings.Contains(taken, fmt.Sprint(salt)) {
		salt++
	}
	markers := make([]string, len(s.slots))
	for i := range markers {
		markers[i] = fmt.Sprintf("%s%d%05d", prefix, salt, i)
	}
	return markers
}
