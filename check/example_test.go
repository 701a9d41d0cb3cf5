package check_test

import (
	"fmt"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/check/checktest"
)

func ExampleValue() {
	database := checktest.Resource("aws:rds/instance:Instance", "db", checktest.Props{
		"engine": "postgres", "password": checktest.Secret("hunter2"), "subnets": checktest.Unknown(), "ports": []int{5432},
	})
	fmt.Println(database.Input("engine"), database.Input("password"), database.Input("subnets", "first"))
	fmt.Println(database.Input("no", "such", "input").Absent())
	for _, port := range database.Input("ports").Items() {
		number, _ := port.Number()
		fmt.Println(port.Path(), number)
	}
	// Output:
	// "postgres" [secret] [unknown]
	// true
	// ports[0] 5432
}

func ExamplePass_Known() {
	var pass check.Pass
	bucket := checktest.Resource("aws:s3/bucket:Bucket", "logs", checktest.Props{"acl": checktest.Unknown(), "forceDestroy": true})
	for name, value := range bucket.Input().Entries() {
		if on, _ := value.Bool(); pass.Known(bucket, value) && on {
			pass.Report(check.Finding{Rule: "switched-on", Path: value.Path(), Fault: name + " is on", Fix: "turn it off"})
		}
	}
	fmt.Println(pass.Reported().Unchecked[0].Message())
	fmt.Println(pass.Reported().Findings[0].Message())
	// Output:
	// acl: the value is not known yet
	// forceDestroy: forceDestroy is on; turn it off
}

func ExampleSettingsFor() {
	type settings struct {
		Regions []string `json:"regions"`
		Mode    string   `json:"mode" enum:"allow,deny"`
	}
	for _, setting := range check.SettingsFor[settings](map[string]string{"regions": "The regions.", "mode": "What the list means."}) {
		fmt.Println(setting.Name, setting.Schema)
	}
	// Output:
	// regions {"items":{"type":"string"},"type":"array"}
	// mode {"enum":["allow","deny"],"type":"string"}
}
