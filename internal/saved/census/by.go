package census

import (
	"errors"
	"slices"
	"strings"
)

// By is a way to group resources: "stack", "project", "type" or "tag:KEY". The zero By makes no groups.
type By string

// ParseBy reads a grouping.
func ParseBy(text string) (By, error) {
	if key, isTag := strings.CutPrefix(text, "tag:"); isTag && key != "" {
		return By(text), nil
	}
	if word := strings.ToLower(text); slices.Contains([]string{"stack", "project", "type"}, word) {
		return By(word), nil
	}
	return "", errors.New("use stack, project, type or tag:KEY")
}

// NoValue names the group of resources that lack the tag that they are grouped by, or hide its value.
const NoValue = "(none)"

// Name returns the group that a resource of a stack is in. A stack's tag comes before the resource's own, as it says
// whose the untagged resources are too.
func (by By) Name(stack *Stack, resource *Resource) string {
	switch by {
	case "stack":
		return stack.Name
	case "project":
		project, _, _ := strings.Cut(stack.Name, "/")
		return project
	case "type":
		return resource.Type
	}
	key := strings.TrimPrefix(string(by), "tag:")
	if value := stack.Tags[key]; value != "" {
		return value
	}
	for _, tag := range resource.Tags.List {
		if tag.Key == key && tag.Value != "" {
			return tag.Value
		}
	}
	return NoValue
}

// ByTeam groups by the stacks' team or owner tag, or by project where no stack has one.
func ByTeam(stacks []*Stack) By {
	for _, key := range []string{"team", "Team", "owner", "Owner"} {
		if slices.ContainsFunc(stacks, func(s *Stack) bool { return s.Tags[key] != "" }) {
			return By("tag:" + key)
		}
	}
	return "project"
}
