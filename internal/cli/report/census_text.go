package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/saved/census"
)

// What the text shows without --verbose.
const (
	keysShown, columnsShown, valuesShown = 20, 6, 5
)

func (t terminal) census(c Counted) error {
	t.line(t.paint(bold, censusHeadline(c.Census)), failures(c.Unread))
	keys := upTo(c.Keys, keysShown, t.Verbose)
	if len(keys) > 0 {
		t.line()
		t.table(keyRows(c.Census, keys))
	}
	if more := len(c.Keys) - len(keys); more > 0 {
		t.line("and ", Count(more, "more key"), "; --verbose lists them")
	}
	if len(c.Groups) > 0 {
		t.line()
		t.table(groupRows(c.Census))
	}
	var values, strays, misses []string
	for _, key := range keys {
		values = t.appendValues(values, key.Name, key.Values, func(census.Value) string { return "" })
	}
	for _, key := range c.Keys {
		stray := slices.DeleteFunc(slices.Clone(key.Values), func(v census.Value) bool { return v.Stray == "" })
		strays = t.appendValues(strays, key.Name, stray, func(v census.Value) string { return ", " + strayReason(v) })
		if key.Of != "" {
			misses = append(misses, fmt.Sprintf("%s (%d) for %s", shown(key.Name), c.Resources(key), shown(key.Of)))
		}
	}
	t.censusSection("Values", values)
	t.censusSection("Stray values", strays)
	t.censusSection("Near misses", misses)
	if config := renameConfig(c.Census); config != "" {
		t.censusSection("This config would rename them; forecast it with `plan` first", strings.Split(config, "\n"))
	}
	return t.Flush()
}

func upTo[T any](items []T, most int, all bool) []T {
	if all {
		return items
	}
	return items[:min(len(items), most)]
}

func (t terminal) censusSection(heading string, lines []string) {
	if len(lines) > 0 {
		t.line()
		t.line(t.paint(bold, heading))
	}
	for _, line := range lines {
		t.line("  ", t.paint(plain, line))
	}
}

func (t terminal) appendValues(lines []string, key string, values []census.Value, note func(census.Value) string) []string {
	if len(values) == 0 {
		return lines
	}
	var words []string
	for _, value := range upTo(values, valuesShown, t.Verbose) {
		words = append(words, fmt.Sprintf("%s (%d%s)", shown(value.Text), value.Resources, note(value)))
	}
	if more := len(values) - len(words); more > 0 {
		words = append(words, fmt.Sprintf("and %d more", more))
	}
	return append(lines, shown(key)+": "+strings.Join(words, ", "))
}

func keyRows(c *census.Census, keys []*census.Key) [][]string {
	rows := [][]string{{"Key", "Resources", "Share", "Values", "On instances", "On volumes"}}
	for _, key := range keys {
		rows = append(rows, []string{
			shown(key.Name), strconv.Itoa(c.Resources(key)), percent(c.Tally, key.Name), strconv.Itoa(len(key.Values)),
			percent(c.Instances, key.Name), percent(c.Volumes, key.Name),
		})
	}
	return rows
}

func groupRows(c *census.Census) [][]string {
	keys := columnKeys(c, columnsShown)
	rows := [][]string{{"By " + shown(string(c.By)), "Resources"}}
	for _, key := range keys {
		rows[0] = append(rows[0], shown(key))
	}
	for _, group := range c.Groups {
		row := []string{shown(group.Name), strconv.Itoa(group.Taggable)}
		for _, key := range keys {
			row = append(row, percent(group.Tally, key))
		}
		rows = append(rows, row)
	}
	return rows
}
