package policies_test

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/base/unwrap"
	"github.com/plumbline-iac/plumbline/internal/dev/fixture"
	"github.com/plumbline-iac/plumbline/internal/harness"
	"github.com/plumbline-iac/plumbline/policies"
)

const marker = "zq7marker"

var word = regexp.MustCompile(`[A-Za-z]+`)

// plantings returns every way to put the marker after one word of one of the value's strings or keys.
func plantings(value property.Value) []property.Value {
	var all []property.Value
	switch {
	case value.IsString():
		text, encoded := unwrap.Base64(value.AsString())
		if !encoded {
			text = value.AsString()
		}
		for _, at := range word.FindAllStringIndex(text[:min(len(text), 1200)], 60) {
			planted := text[:at[1]] + marker + text[at[1]:]
			if encoded {
				planted = base64.StdEncoding.EncodeToString([]byte(planted))
			}
			all = append(all, property.New(planted))
		}
	case value.IsMap() && value.AsMap().Len() < 10:
		for key, entry := range prop.All(value.AsMap()) {
			all = append(all, property.New(value.AsMap().Delete(key).Set(key+marker, entry)))
			for _, planted := range plantings(entry) {
				all = append(all, property.New(value.AsMap().Set(key, planted)))
			}
		}
	case value.IsArray():
		for i, item := range prop.Items(value.AsArray()) {
			for _, planted := range plantings(item) {
				items := value.AsArray().AsSlice()
				items[i] = planted
				all = append(all, property.New(items))
			}
		}
	}
	return all
}

// Each input of each fixture is made secret in turn, with the marker at each of its words. Without the secret mark the
// same plantings do reach findings, which shows that the test can fail.
func TestNoSecretReachesAFinding(t *testing.T) {
	shownWhenPlain := 0
	for _, policy := range policies.All() {
		for _, f := range load(t, policy.Name) {
			shownWhenPlain += plantIn(t, f)
		}
	}
	if shownWhenPlain == 0 {
		t.Error("the marker reached no finding even as plain text")
	}
}

func plantIn(t *testing.T, f fixture.Fixture) (shownWhenPlain int) {
	t.Helper()
	for r, resource := range f.Stack() {
		for key, value := range prop.All(resource.Inputs) {
			if value.IsString() && strings.HasPrefix(value.AsString(), "H4sI") {
				continue // a marker only corrupts gzip
			}
			for i, planted := range plantings(value) {
				if said := sayWith(t, f, r, key, planted.WithSecret(true)); strings.Contains(said, marker) {
					t.Fatalf("%s shows a secret:\n%s", f.Name, said)
				}
				if i == 0 && strings.Contains(sayWith(t, f, r, key, planted), marker) {
					shownWhenPlain++
				}
			}
		}
	}
	return shownWhenPlain
}

func sayWith(t *testing.T, f fixture.Fixture, index int, key string, value property.Value) string {
	t.Helper()
	stack := f.Stack()
	resource := stack[index]
	resource.Inputs = resource.Inputs.Set(key, value)
	outputs := resource.Outputs().Set(key, value)
	harness.SetOutputs(resource, func() property.Map { return outputs })
	return strings.ToLower(fmt.Sprintf("%+v", run(t, f, stack)))
}

func TestACredentialOnAFaultyLineIsRedacted(t *testing.T) {
	for name, script := range map[string]string{
		"assignment":  "#!/bin/sh\nif DB_PASSWORD=" + marker + "; then\n",
		"url":         "#!/bin/sh\ncurl 'https://app:" + marker + "@example.com/<BUCKET>\n",
		"private key": "#!/bin/sh\necho -----BEGIN RSA PRIVATE " + "KEY-----\n" + strings.Repeat("A", 30) + "\n" + marker + "'\n",
	} {
		said := sayWith(t, fixture.Fixture{Resources: []fixture.Resource{{Name: "vm", Type: "Instance"}}}, 1, "userData", property.New(script))
		if !strings.Contains(said, "…") || strings.Contains(said, marker) {
			t.Errorf("%s: got %s", name, said)
		}
	}
}
