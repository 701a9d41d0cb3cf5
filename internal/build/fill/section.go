package fill

import (
	"fmt"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/shell"
	"github.com/plumbline-iac/plumbline/internal/boot"
)

// section is a stretch of the template in one language: the whole of it, or the body of a MIME part.
type section struct {
	template   string
	start, end int
	part       *boot.Part
	slots      []*slot
}

// split returns the sections and the MIME boundaries. What is in no section takes only inert values, as they are. Some
// parts could be quoted for, but that would change the bytes that they get today.
func split(template string) (sections []section, boundaries []string) {
	document := boot.Split(template)
	if document.MIME != nil {
		boundaries = document.MIME.Boundaries
	}
	for _, part := range document.Parts {
		if document.BOM || part.Nested || part.Jinja || document.MIME != nil && !document.MIME.Multipart && part.Kind != boot.NodeConfig {
			continue
		}
		start, end := part.Span()
		if len(boundaries) > 0 {
			end = start + len(strings.TrimSuffix(template[start:end], "\n"))
		}
		sections = append(sections, section{template: template, start: start, end: end, part: part})
	}
	return sections, boundaries
}

// spell settles each slot that the section's language can judge. The others stay limited to inert values.
func (s section) spell() {
	switch s.part.Kind {
	case boot.Script, boot.Boothook:
		s.spellScript(shell.Interpreter(strings.TrimSpace(s.part.Program())))
	case boot.CloudConfig:
		s.spellData(cloudConfigFormat)
	case boot.NodeConfig:
		s.spellData(yamlFormat)
	case boot.TOML:
		s.spellData(tomlFormat)
	case boot.WindowsTags:
		s.spellWindows()
	}
}

func (s section) spellScript(interpreter string) {
	switch interpreter {
	case "bash", "sh", "dash", "ksh":
		s.spellShell()
	case "ash":
		s.spellShell()
		// Here an inert value, even an empty one, has always been written as it is.
		for _, slot := range s.slots {
			if inert.MatchString(slot.value.Text) {
				slot.spelling, slot.refusal = slot.value.Text, ""
			}
		}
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
