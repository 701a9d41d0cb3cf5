package check_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/check/checktest"
)

// Released programs compare these, and use them as keys.
var (
	_ map[check.Finding]bool
	_ map[check.Setting]bool
)

type name string

func (name) JSONSchema() string { return `{"type":"string","minLength":1}` }

type promoted struct {
	Count uint `json:"count,omitempty"`
}

func TestSettingsFor(t *testing.T) {
	type settings struct {
		promoted
		Skipped string `json:"-"`
		Ratio   *float64
		Until   time.Time       `json:"until"`
		Free    json.RawMessage `json:"free"`
		Names   map[string]name `json:"names"`
		Scopes  []struct {
			On   bool     `json:"on" required:"true"`
			Kind []string `json:"kind" enum:"a"`
		} `json:"scopes"`
	}
	var got strings.Builder
	for _, setting := range check.SettingsFor[settings](map[string]string{"count": "How many.", "scopes.on": "Whether."}) {
		fmt.Fprintf(&got, "\n%s %s%s", setting.Name, setting.Schema, setting.Description)
	}
	const want = `
count {"minimum":0,"type":"integer"}How many.
Ratio {"type":"number"}
until {"type":"string"}
free {}
names {"additionalProperties":{"minLength":1,"type":"string"},"type":"object"}
scopes {"items":{"additionalProperties":false,"properties":{"kind":{"items":{"enum":["a"],"type":"string"},"type":"array"},` +
		`"on":{"description":"Whether.","type":"boolean"}},"required":["on"],"type":"object"},"type":"array"}`
	if got.String() != want {
		t.Errorf("got %s", &got)
	}
}

func TestSettingsForRefusesAnAuthorsSlip(t *testing.T) {
	type tree struct{ Children []tree }
	for want, derive := range map[string]func(){
		`descriptions of ["cuont"]`: func() { check.SettingsFor[promoted](map[string]string{"cuont": ""}) },
		"holds itself":              func() { check.SettingsFor[tree](nil) },
	} {
		t.Run(want, func(t *testing.T) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %s", got)
				}
			}()
			derive()
		})
	}
}

func TestNoReadPanicsOrShowsASecret(t *testing.T) {
	const secret = "hunter2"
	resource := checktest.Resource("a:b:C", "c", checktest.Props{
		"null": nil, "bool": true, "number": 1, "unknown": checktest.Unknown(), "encrypted": checktest.Encrypted(),
		"text": checktest.Secret(secret), "list": checktest.Secret([]string{secret}), "map": checktest.Secret(checktest.Props{secret: secret}),
		"reference": property.New(property.ResourceReference{}),
	})
	var shown strings.Builder
	var read func(check.Value)
	read = func(value check.Value) {
		_, isText := value.Text()
		_, isNumber := value.Number()
		_, isBool := value.Bool()
		if (isText || isNumber || isBool) && (value.Unknown() || value.Absent()) {
			t.Errorf("%s was read", value.Path())
		}
		fmt.Fprintf(&shown, "%s %v %+v %#v %q\n", value.Path(), value, value, value, value.Get("deeper"))
		for _, item := range value.Items() {
			read(item)
		}
		for _, entry := range value.Entries() {
			read(entry)
		}
	}
	read(resource.Input())
	read(resource.Output("absent"))
	read(check.Value{})
	if strings.Contains(shown.String(), secret) || !strings.Contains(shown.String(), "list[0] [secret]") {
		t.Error(shown.String())
	}
}
