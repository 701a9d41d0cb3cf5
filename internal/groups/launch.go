package groups

import (
	"github.com/plumbline-iac/plumbline/internal/aws/compute"
	"github.com/plumbline-iac/plumbline/internal/tags"
)

// Propagated returns the tags that the group itself puts on its instances. A node group's own tags never reach them.
func (g *Group) Propagated() tags.Set {
	var all tags.Set
	if !g.Managed {
		all = tags.Read(g.Props.Get("tags"))
	}
	for _, member := range g.Tags {
		if tag, known := member.Subject().Single(); known {
			all.Tags = append(all.Tags, tag)
		} else {
			key := tag.Entry.Get("key")
			all.Hidden = &key
		}
	}
	propagated := tags.Set{Hidden: all.Hidden}
	for _, tag := range all.Tags {
		// A missing flag is tag-shape's finding, and no reason for a second one.
		if flag := tag.Propagates(); flag.Unknown() {
			propagated.Hidden = &flag
		} else if flag.Str() != "false" {
			propagated.Tags = append(propagated.Tags, tag)
		}
	}
	return propagated
}

// Launched is what a template puts on what it launches.
type Launched struct {
	Instance, Volume tags.Set
	MakesVolume      bool
}

func (t *Template) readLaunched() Launched {
	template, isTemplate := t.Subject().Template()
	if !isTemplate {
		return Launched{}
	}
	volume := template.Tags("volume")
	return Launched{Instance: template.Tags("instance"), Volume: volume, MakesVolume: len(volume.Tags) > 0 || template.MapsVolume()}
}

// LaunchesOnDemand reports whether the group is known to launch On-Demand instances from the template.
func (u *Use) LaunchesOnDemand() bool {
	if market := u.Template.Data.Get("instanceMarketOptions", "marketType"); market.Unknown() || market.Str() == "spot" {
		return false
	}
	if u.Group.Role != compute.AutoscalingGroup && !u.Group.Managed {
		return false
	}
	if u.Group.Managed {
		capacity := u.Group.Props.Get("capacityType")
		return !capacity.Unknown() && capacity.Str() != "SPOT"
	}
	distribution := u.Group.Props.Get("mixedInstancesPolicy", "instancesDistribution")
	percentage := distribution.Get("onDemandPercentageAboveBaseCapacity")
	// Where a distribution leaves the percentage out, provider releases differ on whether it is 0 or 100.
	return distribution.Absent() || distribution.Get("onDemandBaseCapacity").Set() || percentage.Set()
}
