package settings_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/harness"
	"github.com/plumbline-iac/plumbline/internal/rules/tagrules"
	"github.com/plumbline-iac/plumbline/internal/tags/settings"
)

// parse reads a config in single quotes.
func parse(t *testing.T, text string) map[string]harness.PolicyConfig {
	t.Helper()
	var raw map[string]map[string]json.RawMessage
	if err := json.Unmarshal([]byte(strings.ReplaceAll(text, "'", `"`)), &raw); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	config := map[string]harness.PolicyConfig{}
	for name, own := range raw {
		level := check.Level(strings.Trim(string(own["enforcementLevel"]), `"`))
		delete(own, "enforcementLevel")
		config[name] = harness.PolicyConfig{Level: level, Settings: own}
	}
	return config
}

func read(t *testing.T, text string) *settings.Settings {
	t.Helper()
	all, err := settings.Read(harness.NewConfig(parse(t, text), settings.AutoTagPolicy))
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func vpcIn(stack string) *check.Resource {
	return &check.Resource{URN: "urn:pulumi:" + stack + "::shop::aws:ec2/vpc:Vpc::main", Type: "aws:ec2/vpc:Vpc"}
}

const teamPolicy = `'org-tag-policy':{'policy':{'tags':{'team':{'tag_key':'Team','tag_value':['web'],'enforced_for':['ec2:instance']},'env':{}}}}`

func TestWhatIsSaidOfAConfig(t *testing.T) {
	const exempt = `{'required-tags':{'keys':['A'],'exempt':[{'resources':['*::a'],%s}]}}`
	for config, want := range map[string]string{
		`{'required-tags':{'scopes':[{'keys':['A']}]}}`:                                                 "error required-tags: scopes[0]: it has no selector",
		`{'required-tags':{'scopes':[{'stacks':['*']}]}}`:                                               "error required-tags: scopes[0]: it has no rule",
		`{'required-tags':{'scopes':[{'stacks':['prod'],'keys':['A']}]}}`:                               `error required-tags: scopes[0]: stacks: "prod" can match nothing`,
		`{'required-tags':{'scopes':[{'stacks':['acme/shop/prod'],'keys':['A']}]}}`:                     `write "*/prod"`,
		`{'required-tags':{'scopes':[{'stacks':[],'types':['aws:*'],'keys':['A']}]}}`:                   "stacks: an empty list matches nothing",
		`{'required-tags':{'scopes':[{'stack':['*'],'keys':['A']}]}}`:                                   `did you mean "stacks"?`,
		`{'required-tags':{'scopes':[{'types':['aws:ec3/*'],'keys':['A']}]}}`:                           "warning required-tags: scopes[0]: types:",
		`{'required-tags':{'keys':['A'],'forbiddenKeys':['A']}}`:                                        `key "A" is also required`,
		`{'required-tags':{'allowedValues':{'Env':['${stak}']}}}`:                                       `mistake required-tags: allowedValues: key "Env": "${stak}" is not a variable`,
		fmt.Sprintf(exempt, `'keys':['A'],'until':'31/03/2027','reason':'r'`):                           `error required-tags: exempt[0]: until: "31/03/2027" is not a day`,
		fmt.Sprintf(exempt, `'keys':['A'],'until':'2999-01-01','reason':' '`):                           "exempt[0]: reason: say why",
		fmt.Sprintf(exempt, `'keys':['A'],'until':'2020-01-01','reason':'r'`):                           "warning required-tags: exempt[0]: it ended on 2020-01-01",
		fmt.Sprintf(exempt, `'keys':['a'],'until':'2999-01-01','reason':'r'`):                           `warning required-tags: exempt[0]: no rule names key "a"`,
		`{'auto-tag':{'scopes':[{'stacks':['*'],'tags':{'P':'${projcet}'}}]}}`:                          "mistake auto-tag: scopes[0]: tags: key \"P\": \"${projcet}\" is not a variable",
		`{'auto-tag':{'tags':{'${stack}':'a'}}}`:                                                        "not in keys",
		`{'auto-tag':{'tags':{'A':'a'},'propagateAtLaunch':{'B':false}}}`:                               `warning auto-tag: propagateAtLaunch: key "B"`,
		`{'auto-tag':{'tags':{'owner':'a'},'rename':{'Owner':['owner']}}}`:                              `error auto-tag: tags: key "owner" is also renamed or removed`,
		`{'auto-tag':{'remove':['kubernetes.io/role/elb']}}`:                                            "belongs to Kubernetes",
		`{'org-tag-policy':{'policy':{'tags':{'a':{'tag_key':'b'}}}}}`:                                  "error org-tag-policy: policy: tags.a.tag_key",
		`{'auto-tag':{'tags':{'Team':'ops'}},` + teamPolicy + `}`:                                       `error org-tag-policy: auto-tag: tags: key "Team": the tag policy does not allow its value "ops", and AWS would refuse it on ec2:instance`,
		`{'auto-tag':{'tags':{'team':'${stack}'}},` + teamPolicy + `}`:                                  `error org-tag-policy: auto-tag: tags: key "team": the tag policy spells it "Team"`,
		`{'auto-tag':{'tags':{'Env':'a'}},` + teamPolicy + `}`:                                          `warning org-tag-policy: auto-tag: tags: key "Env": the tag policy spells it "env", so AWS will report it`,
		`{'auto-tag':{'tags':{'Team':'ops'},'include':['aws:s3/*']},` + teamPolicy + `}`:                "warning org-tag-policy",
		`{'all':{'enforcementLevel':'advisory'},'auto-tag':{'tags':{'Team':'ops'}},` + teamPolicy + `}`: "mistake org-tag-policy",
		`{'auto-tag':{'tags':{'Team':'${stack}'}},` + teamPolicy + `}`:                                  "",
		`{'auto-tag':{'tags':{'Team':'ops'},'enforcementLevel':'disabled'},` + teamPolicy + `}`:         "",
	} {
		got := ""
		runner, err := harness.NewRunner(tagrules.All(), parse(t, config))
		if err != nil {
			got = "error " + err.Error()
		} else if warnings := runner.Warnings(); len(warnings) == 1 {
			got = map[bool]string{true: "mistake ", false: "warning "}[warnings[0].Mistake] + warnings[0].String()
		} else if len(warnings) > 1 {
			t.Errorf("%s: said more than once: %v", config, warnings)
		}
		if !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s:\n got %s\nwant %s", config, got, want)
		}
	}
}

func TestAnExemptionHoldsToTheEndOfItsLastDayInUTC(t *testing.T) {
	all := read(t, `{'required-tags':{'keys':['A'],'exempt':[{'resources':['*::main'],'keys':['A'],'until':'2027-03-31','reason':'r'}]}}`)
	for now, keys := range map[string]int{"2027-03-31T23:59:59Z": 0, "2027-04-01T01:00:00+02:00": 0, "2027-04-01T00:00:00Z": 1} {
		var err error
		if all.Now, err = time.Parse(time.RFC3339, now); err != nil {
			t.Fatal(err)
		}
		if got := all.For(check.Deployment{}, vpcIn("dev")).Required.Keys; len(got) != keys {
			t.Errorf("at %s the keys are %v", now, got)
		}
	}
}

// One Settings serves a whole fleet, so what it remembers of one stack must never answer for another.
func TestEachStackGetsItsOwnRules(t *testing.T) {
	all := read(t, `{'auto-tag':{'tags':{'K':'${organization}/${stack}'},'scopes':[{'stackTags':{'team':'*'},'tags':{'K':'${tag:team}'}}]}}`)
	for range 2 {
		for _, c := range []struct {
			organization, stack string
			tags                map[string]string
			want                property.Value
		}{
			{"acme", "dev", map[string]string{}, property.New("acme/dev")},
			{"acme", "prod", map[string]string{}, property.New("acme/prod")},
			{"other", "prod", map[string]string{}, property.New("other/prod")},
			{"acme", "prod", map[string]string{"team": ""}, property.New("")},
			{"acme", "prod", map[string]string{"team": "web"}, property.New("web")},
			{"acme", "prod", nil, property.New(property.Computed)},
			{"", "prod", map[string]string{}, property.New(property.Computed)},
		} {
			tagging := all.For(check.Deployment{Organization: c.organization, Tags: c.tags}, vpcIn(c.stack)).Auto
			if got := tagging.Forecast().Tags.Get("K"); !got.Equals(c.want) || c.want.IsComputed() && tagging.Tags.Len() > 0 {
				t.Errorf("%+v: got %#v", c, got)
			}
		}
	}
}

func TestOptionsAsJSON(t *testing.T) {
	opts, err := settings.ParseOptions([]byte(`{"rename":{"Owner":["owner"]},"exclude":["aws:s3/*"],"nodeClasses":["auto-mode"],"tagSpecifications":null}`))
	if err != nil {
		t.Fatal(err)
	}
	tagger, err := autotag.New(opts...)
	if err != nil {
		t.Fatal(err)
	}
	if tagger.Covers("aws:s3/bucket:Bucket") || tagger.Covers("kubernetes:karpenter.k8s.aws/v1:EC2NodeClass") || !tagger.Covers("kubernetes:eks.amazonaws.com/v1:NodeClass") {
		t.Error("exclude or nodeClasses was lost")
	}
	if _, err := settings.ParseOptions([]byte(`{"renames":{}}`)); err == nil || !strings.Contains(err.Error(), "renames") {
		t.Errorf("an unknown option gave %v", err)
	}
}
