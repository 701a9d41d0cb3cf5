package report

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/printable"
	"github.com/plumbline-iac/plumbline/internal/saved/audit"
	"github.com/plumbline-iac/plumbline/internal/saved/census"
	"github.com/plumbline-iac/plumbline/internal/saved/state"
)

// The formats that only the census has.
const (
	CSV  Format = "csv"
	HTML Format = "html"
)

// Counted is the result of `tags`.
type Counted struct {
	*census.Census
	Unread state.Unread
	// Audit has the findings for the page. It is nil where none were asked for.
	Audit *audit.Report
}

// Census writes the result of `tags`.
func Census(w io.Writer, c Counted, options Options) error {
	switch options.Format {
	case JSON:
		return censusJSON(w, c)
	case CSV:
		return censusCSV(w, c.Census)
	case HTML:
		return censusHTML(w, c)
	}
	return newTerminal(w, options).census(c)
}

func censusHeadline(c *census.Census) string {
	text := Count(c.Taggable, "taggable resource") + " in " + Count(len(c.Stacks), "stack") + "."
	if c.Unreadable > 0 {
		text += fmt.Sprintf(" Shares leave out %d whose tags are secret or not known yet.", c.Unreadable)
	}
	return text
}

// columnKeys returns the keys that a table has room for. Near misses go last, whatever their counts.
func columnKeys(c *census.Census, most int) []string {
	var keys, misses []string
	for _, key := range c.Keys {
		if key.Of == "" {
			keys = append(keys, key.Name)
		} else {
			misses = append(misses, key.Name)
		}
	}
	keys = append(keys, misses...)
	return keys[:min(len(keys), most)]
}

// renameConfig returns the config that would mend the near misses, a key to a line, or "".
func renameConfig(c *census.Census) string {
	var lines []string
	for key, misses := range c.Rename() {
		line, _ := json.Marshal(map[string][]string{key: misses}) // strings always marshal
		lines = append(lines, "  "+string(line[1:len(line)-1]))
	}
	if len(lines) == 0 {
		return ""
	}
	slices.Sort(lines)
	return `{"auto-tag": {"rename": {` + "\n" + strings.Join(lines, ",\n") + "\n}}}"
}

func strayReason(value census.Value) string {
	if value.Of == "" {
		return value.Stray
	}
	if value.Stray == census.Variant {
		return "like " + shown(value.Of)
	}
	return value.Stray + ", like " + shown(value.Of)
}

// shown returns a key or a value for people, in quotes if its ends would not show.
func shown(text string) string {
	if text == "" || text != strings.TrimSpace(text) {
		return `"` + printable.Line(text) + `"`
	}
	return printable.Line(text)
}

func percent(tally census.Tally, key string) string {
	switch {
	case tally.Readable() == 0:
		return "-"
	case tally.Percent(key) == 0 && tally.Keys[key] > 0:
		return "<1%"
	}
	return strconv.Itoa(tally.Percent(key)) + "%"
}
