package report

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	_ "embed" // for the page's parts
	"encoding/base64"
	"encoding/json"
	"errors"
	"html/template"
	"io"
	"maps"
	"slices"

	"github.com/plumbline-iac/plumbline/internal/saved/census"
)

var (
	//go:embed page/page.html
	pageTemplate string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

// What the page's tables have room for. Its search reaches the rest.
const (
	pageKeys, pageColumns, pageGroups, pageValues, pageStrays = 30, 10, 500, 12, 15
)

type censusPage struct {
	Counted
	Headline, Failures, Verdict, RenameConfig string
	Columns                                   []string
	Strays                                    []pageStray
	MoreStrays                                int
	Policies                                  []pagePolicy

	Style      template.CSS
	Script     template.JS
	ScriptHash string
	Resources  string
}

type pageStray struct {
	Key string
	census.Value
}

type pagePolicy struct {
	Name, Level string
	Findings    int
}

// censusHTML writes the tables as HTML, so that they print and need no script, and the resources as data for the search.
func censusHTML(w io.Writer, c Counted) error {
	parsed, err := template.New("page").Funcs(template.FuncMap{
		"shown": shown, "percent": percent, "strayReason": strayReason,
		"keys":   func(all []*census.Key) []*census.Key { return upTo(all, pageKeys, false) },
		"groups": func(all []*census.Group) []*census.Group { return upTo(all, pageGroups, false) },
		"values": func(all []census.Value) []census.Value { return upTo(all, pageValues, false) },
		"heat":   func(tally census.Tally, key string) int { return tally.Percent(key) / 20 },
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	hash := sha256.Sum256([]byte(pageScript))
	page := censusPage{
		Counted: c, Headline: censusHeadline(c.Census), Failures: failures(c.Unread), RenameConfig: renameConfig(c.Census),
		Columns: columnKeys(c.Census, pageColumns),
		Style:   template.CSS(pageStyle), Script: template.JS(pageScript), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	}
	for _, key := range c.Keys {
		for _, value := range key.Values {
			if value.Stray != "" {
				page.Strays = append(page.Strays, pageStray{key.Name, value})
			}
		}
	}
	slices.SortStableFunc(page.Strays, func(a, b pageStray) int { return b.Resources - a.Resources })
	page.Strays, page.MoreStrays = upTo(page.Strays, pageStrays, false), max(len(page.Strays)-pageStrays, 0)
	if page.Resources, err = packed(page.rows()); err != nil {
		return err
	}
	return parsed.Execute(w, page)
}

// pageRow is the Resource type of page.js.
type pageRow struct {
	Stack    string      `json:"stack"`
	Group    string      `json:"group"`
	Type     string      `json:"type"`
	Name     string      `json:"name"`
	Tags     [][2]string `json:"tags"`
	Unread   bool        `json:"unreadable,omitempty"`
	Findings []string    `json:"findings,omitempty"`
	Untagged bool        `json:"untaggable,omitempty"`
}

// rows returns the taggable resources and any other that has a finding, and counts the findings by policy.
func (p *censusPage) rows() []*pageRow {
	rows, byPolicy := []*pageRow{}, map[[2]string]int{}
	for i, stack := range p.Stacks {
		byURN := make(map[string]*pageRow, len(stack.Resources))
		add := func(resource *census.Resource) *pageRow {
			row := &pageRow{Stack: stack.Name, Group: p.By.Name(stack, resource), Type: resource.Type, Name: resource.Name, Unread: resource.Tags.Unreadable, Tags: [][2]string{}}
			rows, byURN[resource.URN] = append(rows, row), row
			return row
		}
		for _, resource := range stack.Resources {
			row := add(resource)
			for _, tag := range resource.Tags.List {
				if tag.Hidden {
					tag.Value = "[hidden]"
				}
				row.Tags = append(row.Tags, [2]string{tag.Key, tag.Value})
			}
		}
		if p.Audit == nil {
			continue
		}
		for _, finding := range p.Audit.Stacks[i].Findings {
			row := byURN[finding.URN]
			if row == nil {
				row = add(&census.Resource{URN: finding.URN, Type: finding.Type, Name: finding.Name})
				row.Untagged = true
			}
			row.Findings = append(row.Findings, finding.Policy+", "+levelOf(finding)+": "+finding.Message())
			byPolicy[[2]string{finding.Policy, levelOf(finding)}]++
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(byPolicy), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		p.Policies = append(p.Policies, pagePolicy{Name: key[0], Level: key[1], Findings: byPolicy[key]})
	}
	if p.Audit != nil {
		p.Verdict = verdict(p.Audit.Counts())
	}
	return rows
}

// packed keeps the page of a large fleet small enough to mail.
func packed(rows []*pageRow) (string, error) {
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	err := errors.Join(json.NewEncoder(writer).Encode(rows), writer.Close())
	return base64.RawURLEncoding.EncodeToString(zipped.Bytes()), err
}
