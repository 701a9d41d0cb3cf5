package orgpolicy_test

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/internal/aws/catalogue"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/tags/orgpolicy"
)

// expand lets a test write JSON in single quotes, with short names.
var expand = strings.NewReplacer("'", `"`, "KEY", "tag_key", "VALUE", "tag_value", "LOCK", "@@operators_allowed_for_child_policies",
	"ENFORCED", "enforced_for", "REQUIRED", "report_required_tag_for").Replace

// team is a policy with one rule.
func team(rule string) string { return `{'tags':{'team':{` + rule + `}}}` }

func merge(t *testing.T, texts ...string) (*orgpolicy.Policy, string) {
	t.Helper()
	var documents []orgpolicy.Document
	for _, text := range texts {
		document, err := orgpolicy.Parse([]byte(expand(text)))
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		documents = append(documents, document)
	}
	policy := orgpolicy.Merge(documents...)
	effective, err := json.Marshal(policy)
	if err != nil {
		t.Fatal(err)
	}
	return policy, string(effective)
}

func TestEveryFormGivesTheSamePolicy(t *testing.T) {
	effective := expand(team(`'KEY':'Team','REQUIRED':['ec2:instance']`))
	source := expand(`{'tags':{'LOCK':['@@none'],'TEAM':{'LOCK':['@@none'],'KEY':{'@@assign':'Team'},'REQUIRED':{'@@assign':['ec2:instance']}}}}`)
	for _, form := range []string{
		effective, source, strconv.Quote(effective),
		`{'EffectivePolicy':{'PolicyContent':` + strconv.Quote(effective) + `,'LastUpdatedTimestamp':1.5,'PolicyType':'TAG_POLICY'}}`,
		`{'PolicyContent':` + strconv.Quote(effective) + `}`,
		`{'Policy':{'PolicySummary':{'Type':'TAG_POLICY'},'Content':` + strconv.Quote(source) + `}}`,
		`{'RequiredTags':[{'ResourceType':'ec2:instance','CloudFormationResourceTypes':['AWS::EC2::Instance'],'ReportingTagKeys':['Team']},{}],'NextToken':null}`,
	} {
		if _, got := merge(t, form); got != effective {
			t.Errorf("%s gives %s", form, got)
		}
	}
}

func TestMerging(t *testing.T) {
	for name, c := range map[string]struct {
		levels        []string
		want, warning string
	}{
		"an unspelt key is in lower case": {levels: []string{``}, want: `'KEY':'team'`},
		"scalars become text":             {levels: []string{`'VALUE':{'@@assign':[1.50,true,null]}`}, want: `'KEY':'team','VALUE':['1.50','true','null']`},
		"the child's assign wins":         {levels: []string{`'VALUE':['a']`, `'VALUE':{'@@assign':['b']}`}, want: `'KEY':'team','VALUE':['b']`},
		"a remove beats an append": {
			levels: []string{`'VALUE':['a','b']`, `'VALUE':{'@@remove':['c','a'],'@@append':['b','c','d']}`}, want: `'KEY':'team','VALUE':['b','d']`,
		},
		"an append to nothing":         {levels: []string{`'VALUE':{'@@append':['a']}`}, want: `'KEY':'team','VALUE':['a']`},
		"a remove from nothing":        {levels: []string{`'VALUE':{'@@remove':['a']}`}, want: `'KEY':'team'`},
		"removing the last value bans": {levels: []string{`'VALUE':['a']`, `'VALUE':{'@@remove':['a']}`}, want: `'KEY':'team','VALUE':[]`},
		"a lock holds for children only": {
			levels: []string{`'KEY':{'LOCK':['@@none'],'@@assign':'Team'}`, `'KEY':{'@@assign':'TEAM'}`}, want: `'KEY':'Team'`,
			warning: "tags.team.tag_key: a parent policy forbids @@assign",
		},
		"a child cannot loosen a lock": {
			levels: []string{`'VALUE':{'LOCK':['@@append'],'@@assign':['a']}`, `'VALUE':{'LOCK':['@@all']}`, `'VALUE':{'@@append':['b'],'@@remove':['a']}`},
			want:   `'KEY':'team','VALUE':['a','b']`, warning: "forbids @@remove",
		},
		"an unknown type": {
			levels: []string{`'ENFORCED':['ec2:spot-instance-request']`}, want: `'KEY':'team','ENFORCED':['ec2:spot-instance-request']`,
			warning: `tags.team.enforced_for: type "ec2:spot-instance-request" is not known, and is not checked; did you mean "ec2:spot-instances-request"?`,
		},
		"a type that AWS does not enforce": {levels: []string{`'ENFORCED':['rds:db']`}, want: `'KEY':'team','ENFORCED':['rds:db']`, warning: "does not enforce"},
		"a service with no such type":      {levels: []string{`'ENFORCED':['autoscaling:*']`}, want: `'KEY':'team','ENFORCED':['autoscaling:*']`, warning: "no effect"},
	} {
		t.Run(name, func(t *testing.T) {
			for i, level := range c.levels {
				c.levels[i] = team(level)
			}
			policy, got := merge(t, c.levels...)
			warnings := strings.Join(policy.Warnings, "\n")
			if got != expand(team(c.want)) || !strings.Contains(warnings, c.warning) || (warnings == "") != (c.warning == "") {
				t.Errorf("got %s, with warnings %q", got, warnings)
			}
			if _, again := merge(t, got); again != got {
				t.Errorf("the effective form reads back as %s", again)
			}
		})
	}
}

func TestAMalformedPolicyNamesItsPath(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                                    "it is empty",
		"{\n'tags': {},\n}":                      "line 2: it is not valid JSON",
		"EffectivePolicy:\n  PolicyType: x":      "use --output json",
		`[]`:                                     "want a JSON object",
		`{'Version':'2012-10-17'}`:               `it is not a tag policy: unknown field "Version"`,
		`{'tags':[]}`:                            "tags: want a JSON object",
		`{'tags':{'':{}}}`:                       "tags: a key is empty",
		`{'tags':{'a':{},'a':{}}}`:               "duplicate",
		`{'tags':{'A':{},'a':{}}}`:               "tags.a: another key differs from it only in case",
		team(`'tag_values':[]`):                  `tags.team: unknown field "tag_values"; did you mean "tag_value"?`,
		team(`'KEY':'Owner'`):                    `tags.team.tag_key: it must be "team"`,
		team(`'KEY':{'@@append':['Team']}`):      `tags.team.tag_key: unknown field "@@append"`,
		team(`'VALUE':{'ENFORCED':[]}`):          `tags.team.tag_value: unknown field "enforced_for"`,
		team(`'VALUE':[{}]`):                     "tags.team.tag_value: want a list of strings",
		team(`'VALUE':['a*b*']`):                 `"a*b*" has more than one *`,
		team(`'VALUE':{'LOCK':['@@nome']}`):      `did you mean "@@none"?`,
		team(`'REQUIRED':{'@@assign':['*']}`):    `tags.team.report_required_tag_for: "*" is not a resource type`,
		`{'RequiredTags':[],'NextToken':'x'}`:    "one page of the list",
		`{'RequiredTags':{}}`:                    "RequiredTags: want a list",
		`{'Policy':{'Content':'{'}}`:             "not valid JSON",
		strings.Repeat(" ", orgpolicy.MaxSize+1): "larger than 4 MB",
		`{'Policy':{'PolicySummary':{'Type':'SERVICE_CONTROL_POLICY'},'Content':'{}'}}`: `its type is "SERVICE_CONTROL_POLICY"`,
	} {
		if _, err := orgpolicy.Parse([]byte(expand(text))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %s", text, err, want)
		}
	}
}

func TestAServiceStandsForItsSupportedTypes(t *testing.T) {
	policy, _ := merge(t, team(`'ENFORCED':['iam:ALL_SUPPORTED'],'REQUIRED':['iam:*','states:stateMachine']`))
	if enforced := policy.Rule("TEAM").Enforced(); !slices.Contains(enforced, "iam:policy") || slices.Contains(enforced, "iam:role") {
		t.Errorf("enforced on %v", enforced)
	}
	if len(policy.Required("iam:role")) != 1 || len(policy.Required("iam:policy")) != 0 || len(policy.Required("states:statemachine")) != 1 {
		t.Error("the wrong types require the key")
	}
}

func TestTypes(t *testing.T) {
	mapped, inputs := 0, prop.Root(property.Map{}.Set("type", property.New("STATEFUL")))
	for _, token := range catalogue.Types() {
		if name := orgpolicy.TypeOf(token, inputs); name != "" {
			if mapped++; !slices.Contains(orgpolicy.Tokens(name), token) {
				t.Errorf("%s is not among the tokens of %s", token, name)
			}
		}
	}
	if mapped < 1100 {
		t.Errorf("only %d of the table's tokens are in the catalogue", mapped)
	}
	for id, want := range map[string]string{"i-0abc": "ec2:instance", "tgw-attach-1": "ec2:transit-gateway-attachment", "x-1": "", "": ""} {
		if got := orgpolicy.TypeOfID(id); got != want {
			t.Errorf("%s is a %q, want %q", id, got, want)
		}
	}
}
