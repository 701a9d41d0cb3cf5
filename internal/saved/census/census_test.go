package census_test

import (
	"fmt"
	"maps"
	"testing"

	"github.com/plumbline-iac/plumbline/internal/saved/census"
)

// use is a tag that some resources carry.
type use struct {
	key, value string
	resources  int
}

func sum(uses ...use) *census.Census {
	stack := &census.Stack{Name: "shop/prod"}
	for _, u := range uses {
		for range u.resources {
			stack.Resources = append(stack.Resources, &census.Resource{Tags: census.Tags{List: []census.Tag{{Key: u.key, Value: u.value}}}})
		}
	}
	return census.Sum([]*census.Stack{stack}, "")
}

func TestNearMisses(t *testing.T) {
	for _, c := range []struct {
		usual, other use
		isMiss       bool
	}{
		{use{"Owner", "a", 5}, use{"owner", "b", 4}, true},
		{use{"Owner", "a", 5}, use{"Owner ", "b", 4}, true},
		{use{"CostCenter", "a", 5}, use{"cost-center", "b", 4}, true},
		{use{"Owner", "a", 5}, use{"Onwer", "b", 4}, true},
		{use{"CostCenter", "a", 5}, use{"CostCentre", "b", 4}, true},
		{use{"Environment", "a", 5}, use{"Enviroment", "b", 4}, true},
		{use{"Owner", "a", 50}, use{"Ownr", "b", 4}, true},
		{use{"Environment", "prod", 5}, use{"env", "prod", 4}, true},

		{use{"Stage", "prod", 5}, use{"State", "on", 4}, false},
		{use{"Project", "shop", 5}, use{"ProjectOwner", "web", 4}, false},
		{use{"Backup", "true", 5}, use{"BackupWeekly", "true", 4}, false},
		{use{"Owner1", "a", 50}, use{"Owner2", "a", 4}, false},
		{use{"acme:team/a", "x", 50}, use{"acme:team/b", "x", 4}, false},
		{use{"kubernetes.io/cluster/Shop", "owned", 5}, use{"kubernetes.io/cluster/shop", "owned", 4}, false},
		{use{"部门", "a", 50}, use{"项目", "a", 4}, false},
	} {
		if got := sum(c.usual, c.other).Rename()[c.usual.key]; (len(got) == 1) != c.isMiss {
			t.Errorf("%v beside %v: got the misses %q", c.other, c.usual, got)
		}
	}
}

func TestEveryMissIsRenamedToTheMostUsedSpelling(t *testing.T) {
	got := sum(use{"owner", "a", 3}, use{"Owner", "a", 9}, use{"onwer", "a", 2}, use{"Onwer", "a", 1}).Rename()
	if want := "map[Owner:[owner onwer Onwer]]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestStrayValues(t *testing.T) {
	uses := []use{{"K", "prod", 20}, {"K", "staging", 20}, {"K", "4100", 20}, {"K", "1.10", 20}}
	want := map[string]string{
		"Prod": "variant prod", "production": "variant prod", "prd": "variant prod", "porD": "variant prod", "stg": "variant staging",
		"stage": "variant staging", "CC-4100": "variant 4100",
		"": "placeholder ", "n/a": "placeholder ", "TODO": "placeholder ", "0000": "placeholder ",
		"dev": " ", "4101": " ", "11.0": " ", "0": " ",
	}
	for value := range want {
		uses = append(uses, use{"K", value, 1})
	}
	got := map[string]string{}
	for _, value := range sum(uses...).Keys[0].Values[4:] {
		got[value.Text] = value.Stray + " " + value.Of
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestAShareIsOnlyWholeWhenNothingLacksTheKey(t *testing.T) {
	if got := sum(use{"Owner", "a", 999}, use{"Name", "a", 1}).Percent("Owner"); got != 99 {
		t.Errorf("got %d%%", got)
	}
}
