package settings

import (
	"errors"
	"fmt"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
)

// notPassedError is for a variable that a deployment could fill, and saved state cannot.
type notPassedError string

func (e notPassedError) Error() string {
	return string(e) + " has no value: only a preview or an update passes it"
}

// expand fills each ${variable}. $${ stands for a literal ${.
func expand(value string, lookUp func(name string) (string, error)) (string, error) {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(value, "${")
		if literal, escaped := strings.CutSuffix(before, "$"); found && escaped {
			out.WriteString(literal + "${")
			value = rest
			continue
		}
		out.WriteString(before)
		if !found {
			return out.String(), nil
		}
		name, after, closed := strings.Cut(rest, "}")
		if !closed {
			return "", errors.New("a ${ has no closing }")
		}
		filled, err := lookUp(name)
		if err != nil {
			return "", err
		}
		out.WriteString(filled)
		value = after
	}
}

// scan returns what is wrong with a value's variables in every stack, and adds the stack tags that it reads to named.
func scan(value string, named map[string]bool) error {
	_, err := expand(value, func(name string) (string, error) {
		if tag, isTag := strings.CutPrefix(name, "tag:"); isTag && tag != "" {
			named[tag] = true
		} else if name != "project" && name != "stack" && name != "organization" {
			hint := "use ${project}, ${stack}, ${organization} or ${tag:NAME}"
			if closest, found := suggest.Closest(name, []string{"project", "stack", "organization"}); found {
				hint += "; did you mean ${" + closest + "}?"
			}
			return "", fmt.Errorf("%s is not a variable: %s", quoteVariable(name), hint)
		}
		return "", nil
	})
	return err
}

func quoteVariable(name string) string { return prop.Quote("${"+name+"}", false) }

// lookUp returns the value of a variable that scan has passed.
func (s site) lookUp(name string) (string, error) {
	if tag, isTag := strings.CutPrefix(name, "tag:"); isTag && s.Tags != nil {
		value, found := s.Tags[tag]
		if !found {
			return "", fmt.Errorf("%s has no value: the stack has no such tag", quoteVariable(name))
		}
		return value, nil
	}
	if value := map[string]string{"project": s.project, "stack": s.stack, "organization": s.Organization}[name]; value != "" {
		return value, nil
	}
	return "", notPassedError(quoteVariable(name))
}
