package settings_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/plumbline-iac/plumbline/internal/harness"
	"github.com/plumbline-iac/plumbline/internal/rules/tagrules"
)

func TestTheConfigsInTheManualAreValid(t *testing.T) {
	page, err := os.ReadFile("../../../docs/governance.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```json(.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(blocks) == 0 {
		t.Fatal("the page has no config")
	}
	for _, block := range blocks {
		if runner, err := harness.NewRunner(tagrules.All(), parse(t, block[1])); err != nil {
			t.Errorf("%s: %v", block[1], err)
		} else if len(runner.Warnings()) > 0 {
			t.Errorf("%s: %v", block[1], runner.Warnings())
		}
	}
}
