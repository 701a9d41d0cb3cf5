package packconfig

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	// writtenID is the ID of the first exception that is written; later ones get a number.
	writtenID = "baseline"
	// Pulumi Cloud takes this many exceptions, each with this many targets.
	cloudExceptions, cloudTargets = 100, 100
)

// WithExceptions returns the text of a version 2 file that holds all that f does, and also exempts the URNs that
// targets lists for each policy. No exception gets more targets than Pulumi Cloud takes.
func (f *File) WithExceptions(reason string, targets map[string][]string) ([]byte, error) {
	top, err := parseObject(f.text)
	if err == nil && !f.versioned {
		top, err = upgrade(top)
	}
	if err != nil {
		return nil, err
	}
	existing := map[string]*Exception{}
	for _, exception := range f.Exceptions.List {
		existing[exception.ID] = exception
	}
	err = top.edit("exceptions", func(exceptions *object) (err error) {
		pending := f.matchesFor(targets)
		for n := 1; len(pending) > 0 && err == nil; n++ {
			id, room := writtenID, cloudTargets
			if n > 1 {
				id += "-" + strconv.Itoa(n)
			}
			if old := existing[id]; old != nil {
				if room -= old.targetCount(); old.Reason != reason || room <= 0 {
					continue
				}
			}
			var taken []Match
			taken, pending = take(pending, room)
			err = exceptions.edit(id, func(exception *object) error { return addMatches(exception, reason, taken) })
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return f.format(top)
}

// matchesFor names each URN once, with all of its policies that are not yet excepted.
func (f *File) matchesFor(targets map[string][]string) []Match {
	policiesOf := map[string][]string{}
	for _, policy := range slices.Sorted(maps.Keys(targets)) {
		for _, urn := range targets[policy] {
			if !slices.Contains(policiesOf[urn], policy) && len(f.Exceptions.For(policy, urn)) == 0 {
				policiesOf[urn] = append(policiesOf[urn], policy)
			}
		}
	}
	byPolicies := map[string]Match{}
	for _, urn := range slices.Sorted(maps.Keys(policiesOf)) {
		key := strings.Join(policiesOf[urn], "\n")
		byPolicies[key] = Match{Policies: policiesOf[urn], Targets: append(byPolicies[key].Targets, urn)}
	}
	return slices.SortedFunc(maps.Values(byPolicies), func(a, b Match) int { return slices.Compare(a.Policies, b.Policies) })
}

// take splits matches after room targets.
func take(matches []Match, room int) (taken, rest []Match) {
	for room > 0 && len(matches) > 0 {
		first := &matches[0]
		count := min(room, len(first.Targets))
		taken, room = append(taken, Match{Policies: first.Policies, Targets: first.Targets[:count]}), room-count
		if first.Targets = first.Targets[count:]; len(first.Targets) == 0 {
			matches = matches[1:]
		}
	}
	return taken, matches
}

func (e *Exception) targetCount() int {
	count := 0
	for _, match := range e.Match {
		count += len(match.Targets)
	}
	return count
}

// TooLargeForCloud words each way in which the exceptions pass Pulumi Cloud's limits.
func (e Exceptions) TooLargeForCloud() []string {
	const instead = "; audit --write-baseline has no such limit"
	var reasons []string
	if len(e.List) > cloudExceptions {
		reasons = append(reasons, fmt.Sprintf("it has %d exceptions, and Pulumi Cloud takes %d"+instead, len(e.List), cloudExceptions))
	}
	for _, exception := range e.List {
		if count := exception.targetCount(); count > cloudTargets {
			reasons = append(reasons, fmt.Sprintf("exception %q has %d targets, and Pulumi Cloud takes %d"+instead, exception.ID, count, cloudTargets))
		}
	}
	return reasons
}

func upgrade(policies object) (object, error) {
	top := object{{"version", jsontext.Value("2")}}
	if at := policies.index("environments"); at >= 0 {
		top = append(top, policies[at])
		policies = slices.Delete(policies, at, at+1)
	}
	err := top.edit("policies", func(nested *object) error {
		*nested = policies
		return nil
	})
	return top, err
}

func addMatches(exception *object, reason string, added []Match) error {
	var matches []jsontext.Value
	if at := exception.index("match"); at >= 0 {
		if err := json.Unmarshal((*exception)[at].value, &matches); err != nil {
			return err
		}
	}
	for _, match := range added {
		text, err := json.Marshal(match)
		if err != nil {
			return err
		}
		matches = append(matches, text)
	}
	return errors.Join(set(exception, "reason", reason), set(exception, "match", matches))
}
