package tags

import (
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/internal/aws/catalogue"
)

// A misspelt token in a table would switch its row off without a word.
func TestEveryRowNamesARealType(t *testing.T) {
	for typ := range specials {
		if _, known := catalogue.Lookup(typ, ""); !known && specials[typ].NodeClass == "" {
			t.Errorf("no type %s", typ)
		}
	}
	all := strings.Join(catalogue.Types(), " ")
	for _, service := range services {
		for prefix := range strings.FieldsSeq(service.prefixes) {
			if !strings.Contains(all, "aws:"+prefix) && !strings.Contains(all, "aws-native:"+prefix) {
				t.Errorf("no type starts with %s", prefix)
			}
		}
	}
}
