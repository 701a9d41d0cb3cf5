package state

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/harness"
)

func TestPreparingSharesTheStacksScopeAndSurvivesAPanic(t *testing.T) {
	resources := make([]string, 1000)
	for i := range resources {
		resources[i] = fmt.Sprintf(`{"urn": "urn:pulumi:dev::shop::aws:ec2/vpc:Vpc::%d", "delete": %t}`, i, i == 0)
	}
	perStack := harness.PerRun(func() *[]string { return new([]string) })
	prepare := func(resource *check.Resource) {
		if *perStack(resource) = append(*perStack(resource), resource.Name); resource.Name == "2" {
			panic("a fault in a decoder")
		}
	}
	var prepared []string
	err := Read(strings.NewReader(`{"deployment": {"resources": [`+strings.Join(resources, ",")+`]}}`), prepare, func(stack *Stack) {
		last := &stack.Resources[998].Resource
		stack.Scope.Add(last)
		prepared = *perStack(last)
	})
	if err != nil || len(prepared) < 2 || prepared[0] != "1" || prepared[1] != "2" {
		t.Errorf("got %v, with these prepared: %v", err, prepared)
	}
}
