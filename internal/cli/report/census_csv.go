package report

import (
	"encoding/csv"
	"io"
	"regexp"
	"strconv"

	"github.com/plumbline-iac/plumbline/internal/base/printable"
	"github.com/plumbline-iac/plumbline/internal/saved/census"
)

// censusCSV writes one long table, which a pivot table or a filter on `kind` takes apart.
func censusCSV(w io.Writer, c *census.Census) error {
	rows := [][]string{{"kind", "group", "key", "value", "resources", "readable", "percent", "stray", "like"}}
	add := func(kind, group, key, value string, count int, of census.Tally, stray, like string) {
		rows = append(rows, []string{
			kind, cell(group), cell(key), cell(value), strconv.Itoa(count), strconv.Itoa(of.Readable()),
			strconv.Itoa(100 * count / max(of.Readable(), 1)), stray, cell(like),
		})
	}
	// A wanted key has a row where nothing carries it too, since that is the row that people look for.
	addKeys := func(kind, group string, tally census.Tally) {
		for _, key := range c.Keys {
			if !key.Wanted {
				break
			}
			if tally.Keys[key.Name] == 0 {
				add(kind, group, key.Name, "", 0, tally, "", "")
			}
		}
		for _, key := range tally.Ranked() {
			add(kind, group, key, "", tally.Keys[key], tally, "", "")
		}
	}
	for _, key := range c.Keys {
		add("key", "", key.Name, "", c.Resources(key), c.Tally, "", key.Of)
	}
	for _, group := range c.Groups {
		addKeys("group", group.Name, group.Tally)
	}
	addKeys("instance", "", c.Instances)
	addKeys("volume", "", c.Volumes)
	for _, key := range c.Keys {
		for _, value := range key.Values {
			add("value", "", key.Name, value.Text, value.Resources, c.Tally, value.Stray, value.Of)
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

var (
	// A spreadsheet would run the first as a formula, and turn the second into a date or a number with other digits.
	formula    = regexp.MustCompile(`^\p{Z}*[=+\-@'＝＋－＠]`)
	numberLike = regexp.MustCompile(`^\.?\d[\d.,:/eE%+\- ]*$`)
	keptAsItIs = regexp.MustCompile(`^(0|[1-9]\d{0,10})$`)
)

// cell puts an apostrophe before text that a spreadsheet would not keep as it is.
func cell(text string) string {
	text = printable.Line(text)
	if formula.MatchString(text) || numberLike.MatchString(text) && !keptAsItIs.MatchString(text) {
		return "'" + text
	}
	return text
}
