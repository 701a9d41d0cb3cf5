package report

import (
	"io"

	"github.com/plumbline-iac/plumbline/internal/saved/census"
)

type jsonKeyCount struct {
	Key       string `json:"key"`
	Resources int    `json:"resources"`
}

type jsonKey struct {
	jsonKeyCount
	Wanted       bool        `json:"wanted"`
	HiddenValues int         `json:"hiddenValues"`
	Values       []jsonValue `json:"values"`
}

type jsonValue struct {
	Value     string `json:"value"`
	Resources int    `json:"resources"`
	Stray     string `json:"stray,omitempty"`
	Of        string `json:"of,omitempty"`
}

type jsonNearMiss struct {
	jsonKeyCount
	Of string `json:"of"`
}

type jsonTally struct {
	Name       string         `json:"name,omitempty"`
	Taggable   int            `json:"taggable"`
	Unreadable int            `json:"unreadable"`
	Keys       []jsonKeyCount `json:"keys"`
}

func tallyJSON(name string, tally census.Tally) jsonTally {
	out := jsonTally{Name: name, Taggable: tally.Taggable, Unreadable: tally.Unreadable}
	for _, key := range tally.Ranked() {
		out.Keys = append(out.Keys, jsonKeyCount{key, tally.Keys[key]})
	}
	return out
}

func censusJSON(w io.Writer, c Counted) error {
	document := struct {
		Stacks     int                 `json:"stacks"`
		Taggable   int                 `json:"taggable"`
		Unreadable int                 `json:"unreadable"`
		Keys       []jsonKey           `json:"keys"`
		NearMisses []jsonNearMiss      `json:"nearMisses"`
		Rename     map[string][]string `json:"rename"`
		Instances  jsonTally           `json:"instances"`
		Volumes    jsonTally           `json:"volumes"`
		By         census.By           `json:"by,omitempty"`
		Groups     []jsonTally         `json:"groups"`
		Errors     []jsonError         `json:"errors"`
		Skipped    []jsonError         `json:"skippedFiles"`
	}{
		Stacks: len(c.Stacks), Taggable: c.Taggable, Unreadable: c.Unreadable, Rename: c.Rename(), By: c.By,
		Instances: tallyJSON("", c.Instances), Volumes: tallyJSON("", c.Volumes),
		Errors: jsonErrors(c.Unread), Skipped: jsonSkipped(c.Unread),
	}
	for _, key := range c.Keys {
		out := jsonKey{jsonKeyCount: jsonKeyCount{key.Name, c.Resources(key)}, Wanted: key.Wanted, HiddenValues: key.HiddenValues}
		for _, value := range key.Values {
			out.Values = append(out.Values, jsonValue{value.Text, value.Resources, value.Stray, value.Of})
		}
		document.Keys = append(document.Keys, out)
		if key.Of != "" {
			document.NearMisses = append(document.NearMisses, jsonNearMiss{out.jsonKeyCount, key.Of})
		}
	}
	for _, group := range c.Groups {
		document.Groups = append(document.Groups, tallyJSON(group.Name, group.Tally))
	}
	return writeJSON(w, document)
}
