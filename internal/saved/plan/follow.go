package plan

import "slices"

// Outcome is what a change does to a group's running instances.
type Outcome string

// The outcomes.
const (
	Rolls   Outcome = "rolls"
	MayRoll Outcome = "may-roll"
	Stays   Outcome = "stays"
)

// Group is a node group, an autoscaling group or another user of a launch template that a change reaches.
type Group struct {
	Resource
	Stack   string
	Outcome Outcome
	Reason  string
}

// version is a launch template that would get a new version.
type version struct {
	change               *Change
	stack, urn, id, name string
	// latest and byDefault are its versions today, or "" where the state does not have them.
	latest, byDefault string
	becomesDefault    bool
	// previewed is set where a preview has shown the new version to the template's users.
	previewed bool
}

type kind int

const (
	// managed is an EKS node group, which replaces its nodes whenever its version changes.
	managed kind = iota
	// refreshing and resting are autoscaling groups with and without instanceRefresh.
	refreshing
	resting
	// single is an instance or a Batch environment.
	single
	// fleet is an EC2 fleet or a Spot fleet.
	fleet
)

// user is a reference to a launch template. It holds no properties, so that it can outlive its stack.
type user struct {
	Resource
	stack                    string
	kind                     kind
	templateID, templateName string
	version                  string
	versionUnknown, ignored  bool
	dependencies             []string
	// previewedKnown is set where a preview knows all of the reference.
	previewedKnown bool
}

func (v version) reach(u user) {
	outcome, reason := v.judge(u)
	if (u.kind == single || u.kind == fleet) && outcome != Stays {
		outcome, reason = MayRoll, reason+"; a change of version can replace it"
	}
	v.change.add(Group{u.Resource, u.stack, outcome, reason})
}

func (v version) judge(u user) (Outcome, string) {
	byDefault := u.version == "" || u.version == "$Default"
	switch {
	case u.kind == resting:
		return Stays, "it has no instanceRefresh, so running instances stay as they are"
	case u.ignored:
		return Stays, "ignoreChanges covers its version"
	case v.change.Effect == Replacement:
		return Rolls, "its template is replaced"
	case u.versionUnknown:
		return MayRoll, "its version cannot be read"
	case byDefault && !v.becomesDefault:
		return Stays, "it uses the default version, and the template does not set updateDefaultVersion"
	case (byDefault || u.version == "$Latest") && u.kind == refreshing:
		return Stays, "its version is an alias, so its inputs do not change and no refresh starts; later instances get the new version"
	case (byDefault || u.version == "$Latest") && u.kind == fleet:
		return Stays, "its version is an alias, so its inputs do not change; later instances get the new version"
	case byDefault || u.version == "$Latest":
		return MayRoll, "its version is an alias, which AWS reads back as a number, so a later update can move it"
	case v.latest == "":
		return MayRoll, "the state does not have the template's latest version"
	case u.version != v.latest && (u.version != v.byDefault || !v.becomesDefault):
		return Stays, "it stays on an earlier version"
	case u.stack != v.stack:
		return MayRoll, "it is on the version that moves, and follows at its own stack's next update unless the number is fixed"
	case !slices.Contains(u.dependencies, v.urn):
		return MayRoll, "it is on the version that moves, but state cannot tell whether the number is fixed or looked up"
	case v.previewed && u.previewedKnown:
		return Stays, "the preview shows that its version is fixed"
	case u.kind == refreshing:
		return Rolls, "it follows the template's version, which starts its instanceRefresh"
	}
	return Rolls, "it follows the template's version"
}
