package ecs

import (
	"encoding/json"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/shell"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/placeholder"
)

const clusterKey = "ECS_CLUSTER"

// maxFindings is more than anyone will read.
const maxFindings = 50

type setting struct {
	boot.Value
	guarded bool
}

// jsonSettings are those that the agent decodes as JSON, from agent/config in github.com/aws/amazon-ecs-agent.
var jsonSettings = map[string]struct {
	decodes func(string) bool
	example string
	// fatal is set where the agent exits, and does not just warn.
	fatal bool
}{
	"ECS_INSTANCE_ATTRIBUTES":            {decodesAs[map[string]string], `{"stack": "prod"}`, true},
	"ECS_CONTAINER_INSTANCE_TAGS":        {decodesAs[map[string]string], `{"Team": "web"}`, true},
	"ECS_AWSVPC_ADDITIONAL_LOCAL_ROUTES": {decodesAs[[]string], `["10.0.15.0/24"]`, true},
	"ECS_AVAILABLE_LOGGING_DRIVERS":      {decodesAs[[]string], `["json-file", "awslogs"]`, false},
	"ECS_RESERVED_PORTS":                 {decodesAs[[]uint16], `[22, 2375]`, false},
	"ECS_RESERVED_PORTS_UDP":             {decodesAs[[]uint16], `[53]`, false},
	"ECS_ENGINE_AUTH_DATA":               {decodesAs[map[string]json.RawMessage], `{"registry.example.com": {"auth": "..."}}`, false},
}

func decodesAs[T any](text string) bool { return json.Unmarshal([]byte(text), new(T)) == nil }

// write takes lines that go into ConfigPath, and returns their keys. The agent splits each at its first =, and knows
// neither quotes nor export.
func (a *Agent) write(text string, guarded bool, at func(line int) boot.Position) (keys []string) {
	number := 0
	for line := range strings.Lines(text) {
		number++
		key, value, isSetting := strings.Cut(strings.TrimSpace(line), "=")
		switch words := strings.Fields(key); {
		case strings.Contains(key, shell.Unknown):
			a.Opaque = true
		case !isSetting || len(words) == 0 || strings.HasPrefix(key, "#"):
		case key != words[0]:
			if name := words[len(words)-1]; strings.HasPrefix(name, "ECS_") && len(a.Findings) < maxFindings {
				a.report(at(number).Rule("ecs-config-line", name).Likely("the line for "+a.document.Quote(name)+" is not plain KEY=value",
					"the agent will ignore it", "remove export, and any space before the ="))
			}
		default:
			if _, seen := a.settings[key]; !seen {
				a.keys = append(a.keys, key)
			}
			a.settings[key], keys = setting{Value: boot.Value{Position: at(number), Text: value}, guarded: guarded}, append(keys, key)
		}
	}
	return keys
}

func (a *Agent) checkSettings() {
	for _, key := range a.keys {
		s := a.settings[key]
		rule, isJSON := jsonSettings[key]
		switch {
		case placeholder.In(s.Text):
		case key == clusterKey:
			a.checkCluster(s)
		case isJSON && s.Text != "" && !mayDecode(s.Text, rule.decodes):
			// The value may be a credential, so the message does not show it.
			finding := s.Rule("ecs-config-json", key).Finding(key+" is not the JSON that the agent wants, once the shell has had its quotes",
				"the agent will exit, and the instance will not register", "have the file get the form "+rule.example+"; with echo, put the whole line in single quotes")
			if !rule.fatal {
				finding.Effect = "the agent will ignore it"
			}
			finding.Likely = !rule.fatal || s.guarded || a.Opaque || strings.Contains(s.Text, shell.Unknown)
			a.report(finding)
		}
	}
}

// mayDecode gives a value with unknown text in it the benefit of the doubt, unless its first name has lost its quotes.
func mayDecode(text string, decodes func(string) bool) bool {
	known, _, isOpen := strings.Cut(text, shell.Unknown)
	if !isOpen {
		return decodes(text)
	}
	first := strings.TrimLeft(known, "{[ ")
	return first == "" || strings.ContainsAny(first[:1], `"0123456789`)
}

func (a *Agent) checkCluster(s setting) {
	switch {
	case s.Text == "":
		a.report(s.Rule("ecs-cluster-name").Likely(clusterKey+" is empty", JoinsDefault, "write the cluster's name"))
	case strings.ContainsAny(s.Text, `"' `):
		a.report(s.Rule("ecs-cluster-name").Likely(clusterKey+" reaches the file with quotes or spaces", "the agent takes them for part of the name, and will find no such cluster",
			"have the file get the bare name"))
	case !s.guarded && !a.Opaque && !strings.Contains(s.Text, shell.Unknown):
		a.Cluster = &s.Value
	}
}

// JoinsDefault is the effect of naming no cluster.
const JoinsDefault = `the instance will join the cluster named "default"`
