package harness

import (
	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/memo"
)

// Scope ties the resources of one stack together for resource checks, which otherwise see them one at a time. The zero
// Scope is ready for use.
type Scope struct {
	shared memo.Table
}

type membership struct{ scope *Scope }

var membershipOf = check.PerResource(func(*check.Resource) *membership { return new(membership) })

// Add puts a resource in the scope, before any check sees it.
func (s *Scope) Add(resource *check.Resource) { membershipOf(resource).scope = s }

// PerRun returns a function that runs compute once for all the resources of a scope, and each time for one in none.
func PerRun[T any](compute func() T) func(*check.Resource) T {
	perScope := memo.Per(func(s *Scope) *memo.Table { return &s.shared }, func(*Scope) T { return compute() })
	return func(resource *check.Resource) T {
		if scope := membershipOf(resource).scope; scope != nil {
			return perScope(scope)
		}
		return compute()
	}
}
