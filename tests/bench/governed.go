package main

import (
	"encoding/json"
	"fmt"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

// governedConfig has 100 scopes, half in each policy, and a tag policy of 50 keys. The benchmark's stack meets it.
func (b bench) governedConfig() string {
	var required, auto []fields
	for i := range 50 {
		stacks, types := []string{fmt.Sprintf("team-%d/*", i)}, []string{"aws:ec2/*", "aws:s3/*"}
		if i%5 == 0 {
			stacks = []string{"*/dev"}
		}
		required = append(required, fields{"stacks": stacks, "types": types, "keys": []string{"Env"}, "allowedValues": fields{"Env": []string{"${stack}", "prod"}}})
		auto = append(auto, fields{"stacks": stacks, "types": types, "tags": fields{"Owner": "payments"}})
	}
	enforced := []string{"ec2:ALL_SUPPORTED", "s3:bucket"}
	rules := fields{
		"env":   fields{"tag_key": "Env", "tag_value": []string{"dev", "prod*"}, "enforced_for": enforced, "report_required_tag_for": []string{"ec2:instance"}},
		"owner": fields{"tag_key": "Owner", "enforced_for": enforced, "report_required_tag_for": []string{"s3:bucket", "iam:role"}},
	}
	for len(rules) < 50 {
		rules[fmt.Sprint("key", len(rules))] = fields{"tag_value": []string{"a", "b*"}, "enforced_for": enforced}
	}
	config, err := json.Marshal(fields{
		"required-tags":  fields{"keys": []string{"Owner"}, "scopes": required},
		"auto-tag":       fields{"scopes": auto},
		"org-tag-policy": fields{"policy": fields{"tags": rules}},
	})
	b.check(err)
	return string(config)
}

func (b bench) governed() {
	const resources = 10000
	state := b.export(mixed, resources)
	times := interleave(b.rounds, b.analyzeJob(state, b.idle()), b.analyzeJob(state, rig.Pack(b.governedConfig())))
	reportRatio(fmt.Sprintf("100 scopes and a 50-key tag policy / idle, %d resources", resources), times[1], times[0], atMost(1.10))
}
