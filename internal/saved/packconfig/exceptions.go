package packconfig

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
)

// Exception exempts findings from blocking.
type Exception struct {
	ID     string  `json:"-"`
	Reason string  `json:"reason"`
	Match  []Match `json:"match"`
}

// Match stands for the findings of any of its policies on any of its targets, which are exact URNs.
type Match struct {
	Policies []string `json:"policies"`
	Targets  []string `json:"targets"`
}

// Exceptions are a file's exceptions.
type Exceptions struct {
	// List is in order of ID.
	List  []*Exception
	byURN map[string][]entry
}

type entry struct {
	exception *Exception
	policies  []string
}

// For returns the exceptions that exempt a policy's findings on a resource.
func (e Exceptions) For(policy, target string) []*Exception {
	var found []*Exception
	for _, entry := range e.byURN[target] {
		if slices.Contains(entry.policies, policy) {
			found = append(found, entry.exception)
		}
	}
	return slices.Compact(found)
}

// Names reports whether any exception has the target.
func (e Exceptions) Names(target string) bool { return len(e.byURN[target]) > 0 }

func parseExceptions(raw json.RawMessage) (Exceptions, error) {
	var entries map[string]json.RawMessage
	if raw != nil && json.Unmarshal(raw, &entries) != nil {
		return Exceptions{}, errors.New(`"exceptions" must be an object with exceptions' IDs as keys`)
	}
	exceptions := Exceptions{byURN: map[string][]entry{}}
	var errs []error
	for _, id := range slices.Sorted(maps.Keys(entries)) {
		exception := &Exception{ID: id}
		if err := exception.parse(entries[id]); err != nil {
			errs = append(errs, fmt.Errorf("exception %q: %w", id, err))
			continue
		}
		exceptions.List = append(exceptions.List, exception)
		for _, match := range exception.Match {
			for _, target := range match.Targets {
				exceptions.byURN[target] = append(exceptions.byURN[target], entry{exception, match.Policies})
			}
		}
	}
	return exceptions, errors.Join(errs...)
}

// parse refuses what the engine refuses.
func (e *Exception) parse(raw json.RawMessage) error {
	switch {
	case !tokens.IsName(e.ID):
		return errors.New("an ID holds only letters, digits, '-', '.' and '_'")
	case json.Unmarshal(raw, e) != nil:
		return errors.New(`it must look like {"reason": "...", "match": [{"policies": ["..."], "targets": ["urn:..."]}]}`)
	case strings.TrimSpace(e.Reason) == "":
		return errors.New(`it needs a "reason"`)
	case len(e.Match) == 0:
		return errors.New(`it needs a "match" with at least one entry`)
	}
	for i, match := range e.Match {
		switch {
		case len(match.Policies) == 0 || len(match.Targets) == 0:
			return fmt.Errorf(`match[%d] needs "policies" and "targets", with at least one of each`, i)
		case slices.Contains(match.Policies, "") || slices.Contains(match.Policies, "all"):
			return fmt.Errorf(`match[%d] must name each policy; Pulumi takes neither "all" nor ""`, i)
		}
		for _, target := range match.Targets {
			if !urn.URN(target).IsValid() {
				return fmt.Errorf("match[%d]: %q is not a URN; for a pattern, use the policy's `exclude`", i, target)
			}
		}
	}
	return nil
}
