package packconfig

import (
	"testing"

	"github.com/xeipuuv/gojsonschema"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/harness"
)

func TestTheSchemaAgreesWithTheValidator(t *testing.T) {
	pack := check.Pack{Name: "p", Policies: []check.Policy{{Name: "a", Settings: []check.Setting{{Name: "keys", Schema: `{"type":"array"}`}}}}}
	schema, err := Schema(pack)
	if err != nil {
		t.Fatal(err)
	}
	for text, valid := range map[string]bool{
		`{}`: true,
		`{"all": "advisory", "environments": ["e"], "a": {"enforcementLevel": "mandatory", "keys": [], "exclude": []}}`:      true,
		`{"$schema": "s.json", "version": 2, "policies": {"a": {"baseline": {"` + vpc + `": ["x"]}}}}`:                       true,
		`{"version": 2, "exceptions": {"E-1": {"reason": "r", "match": [{"policies": ["a"], "targets": ["` + vpc + `"]}]}}}`: true,
		`{"version": 2, "exceptions": {"E-1": {"reason": "r", "match": []}}}`:                                                false,
		`{"version": 2, "a": "advisory"}`: false,
		`{"version": 3}`:                  false,
		`{"$schema": "s.json"}`:           false,
		`{"b": "advisory"}`:               false,
		`{"a": "loud"}`:                   false,
		`{"a": {"keys": null}}`:           false,
		`{"a": {"key": []}}`:              false,
		`{"all": {"exclude": []}}`:        false,
	} {
		result, err := gojsonschema.Validate(gojsonschema.NewBytesLoader(schema), gojsonschema.NewStringLoader(text))
		if err != nil || result.Valid() != valid {
			t.Errorf("the schema on %s: %v, %v", text, result, err)
		}
		file, err := Parse([]byte(text))
		accepted := err == nil && len(file.Mistakes) == 0
		if accepted {
			runner, err := harness.NewRunner(pack.Policies, file.Policies)
			accepted = err == nil && len(runner.Warnings()) == 0
		}
		if accepted != valid {
			t.Errorf("the validator on %s: %v", text, accepted)
		}
	}
}
