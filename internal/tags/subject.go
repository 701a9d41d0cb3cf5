package tags

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/internal/aws/catalogue"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

// Subject is an AWS resource seen from the side of its tags.
type Subject struct {
	Type     string
	Inputs   prop.Node
	Provider Provider
	// Known is false for a type that the catalogue lacks.
	Known   bool
	Entry   catalogue.Entry
	Special Special

	// places is set by Preread.
	places []Place
}

// Applies reports whether a type can have AWS tags: it belongs to an AWS provider, or is a node class.
func Applies(typ string) bool { return catalogue.IsAWS(typ) || NodeClassKind(typ) != "" }

// Types returns every known type that Applies.
func Types() []string {
	types := catalogue.Types()
	for typ, special := range specials {
		if special.NodeClass != "" {
			types = append(types, typ)
		}
	}
	slices.Sort(types)
	return types
}

// NodeClassKind returns Karpenter or AutoMode for the type of a node class, and otherwise "".
func NodeClassKind(typ string) string { return specials[typ].NodeClass }

// New returns the subject for a type and its inputs.
func New(typ string, inputs property.Map, provider Provider) Subject {
	entry, known := catalogue.Lookup(typ, provider.Version)
	special := specials[typ]
	return Subject{Type: typ, Inputs: prop.Root(inputs), Provider: provider, Known: known || special.NodeClass != "", Entry: entry, Special: special}
}

// Place is somewhere in a resource's inputs that holds tags, or could.
type Place struct {
	Node  prop.Node
	Form  catalogue.Form
	Role  Role
	Rules *Rules
	// Fixed says why the tags cannot be changed in place.
	Fixed string
	Note  string
	// ResourceType is what a Launch place tags.
	ResourceType string
	// Lands is what an Organizations tag policy calls the thing that a nested place tags, or "".
	Lands string
	// InMetadata is set where the keys go on an instance that serves them through instance metadata.
	InMetadata bool
	// Defaults are the provider's tags that reach this place.
	Defaults Set

	read *Set
}

// Tags returns the tags that are written at the place. They may be shared, and must not be changed.
func (p Place) Tags() Set {
	if p.read != nil {
		return *p.read
	}
	return Read(p.Node)
}

// Effective returns the tags that reach AWS from the place.
func (p Place) Effective() Set { return p.Tags().Over(p.Defaults) }

// Check returns the rules that a tag breaks at the place.
func (p Place) Check(tag Tag) []Breach {
	breaches := p.Rules.Check(tag)
	if p.InMetadata {
		if breach, broken := CheckMetadataKey(tag); broken {
			breaches = append(breaches, breach)
		}
	}
	return breaches
}

func (s Subject) holds() bool { return s.Entry.Form.Holds() && s.Special.Filter == "" }

// Own returns the place of the resource's own tags, if its type may take any.
func (s Subject) Own() (Place, bool) {
	if !s.holds() {
		return Place{}, false
	}
	if s.places != nil {
		return s.places[0], true
	}
	place := Place{Node: s.Inputs.Get(s.Entry.Property), Form: s.Entry.Form, Role: Own, Rules: RulesFor(s.Type), Fixed: s.Special.Fixed}
	if s.Special.FixedBefore != "" && !catalogue.Before(s.Provider.Version, s.Special.FixedBefore) {
		place.Fixed = ""
	}
	if s.Entry.Replaces {
		place.Fixed = "a change of tags replaces the resource"
	}
	if _, isTemplate := s.launchPath(); !isTemplate {
		place.InMetadata = s.ServesMetadataTags()
	}
	if place.Form != catalogue.GroupList {
		place.Defaults = s.ownDefaults()
	}
	return place, true
}

func (s Subject) ownDefaults() Set {
	if s.Special.Object {
		if override := s.Inputs.Get("overrideProvider", "defaultTags"); !override.Absent() {
			return asDefaults(Read(override.Get("tags")))
		}
	}
	// The provider's check leaves the whole result in tagsAll, with defaults from TF_AWS_DEFAULT_TAGS_* variables.
	checked := asDefaults(Read(s.Inputs.Get("tagsAll")))
	checked.Hidden = nil
	own := s.Inputs.Get(s.Entry.Property)
	checked.Tags = slices.DeleteFunc(checked.Tags, func(tag Tag) bool { return !own.Unknown() && !own.Get(tag.Key).Absent() })
	return s.Provider.Defaults.Over(checked)
}

// Takes reports whether the resource surely takes tags: by the catalogue, or because its program already gives it some.
func (s Subject) Takes() bool {
	return s.holds() && (s.Entry.Sure || !s.Inputs.Get(s.Entry.Property).Absent()) && !s.InDirectoryBucket()
}

// InDirectoryBucket reports whether the resource is an object of an S3 directory bucket.
func (s Subject) InDirectoryBucket() bool {
	return s.Special.Object && strings.HasSuffix(s.Inputs.Get("bucket").Str(), "--x-s3")
}

// ServesMetadataTags reports whether the instance, or those that the template launches, serve tags as metadata.
func (s Subject) ServesMetadataTags() bool {
	return s.Special.Metadata != "" && s.Inputs.Get(strings.Split(s.Special.Metadata, ".")...).Str() == "enabled"
}

// Places returns the resource's own place, then each nested one whose holder exists or is unknown.
func (s Subject) Places() []Place {
	if s.places != nil {
		return s.places
	}
	var places []Place
	if own, holds := s.Own(); holds {
		places = append(places, own)
	}
	for _, nested := range s.Special.Nested {
		steps := strings.Split(nested.Path, ".")
		found := holders(s.Inputs, steps[:len(steps)-1])
		places = slices.Grow(places, len(found))
		for _, holder := range found {
			place := Place{
				Node: holder.Get(steps[len(steps)-1]), Form: nested.Form, Role: nested.Role,
				Rules: RulesFor(cmp.Or(nested.Like, s.Type)), Fixed: nested.Fixed, Note: nested.Note, Lands: nested.Lands,
			}
			if kind := holder.Get("resourceType"); kind.Set() {
				place.Lands = "ec2:" + kind.Str()
			}
			switch nested.Role {
			case Launch:
				place.ResourceType = holder.Get("resourceType").Str()
				place.InMetadata = place.ResourceType == "instance" && s.ServesMetadataTags()
			case AllVolumes, OneVolume:
				place.Defaults, place.Lands = s.Provider.Defaults, OnVolumes
			}
			places = append(places, place)
		}
	}
	return places
}

// Preread returns the subject with its places and their tags read, for several policies to share.
func (s Subject) Preread() Subject {
	s.places = s.Places()
	for i := range s.places {
		s.places[i].read = new(Read(s.places[i].Node))
	}
	return s
}

func holders(node prop.Node, steps []string) []prop.Node {
	if node.Absent() {
		return nil
	}
	if len(steps) == 0 || node.Unknown() {
		return []prop.Node{node}
	}
	key, isList := strings.CutSuffix(steps[0], "[]")
	node = node.Get(key)
	if !isList || node.Unknown() {
		return holders(node, steps[1:])
	}
	var found []prop.Node
	for _, item := range node.Items() {
		found = append(found, holders(item, steps[1:])...)
	}
	return found
}

// Single returns the tag of a resource that is itself one tag, such as aws.ec2.Tag.
func (s Subject) Single() (Tag, bool) {
	if s.Special.Single == "" {
		return Tag{}, false
	}
	entry := s.Inputs
	if s.Special.Single != "." {
		entry = entry.Get(s.Special.Single)
	}
	key, known := entry.Get("key").Text()
	return Tag{Key: key, SecretKey: entry.Get("key").Secret(), Value: entry.Get("value"), Entry: entry}, known
}

// Properties names the top-level inputs that a merge may change, and those that it only reads.
func Properties(typ string) (written, read []string) {
	special := specials[typ]
	if entry, _ := catalogue.Lookup(typ, ""); entry.Form.Holds() && special.Filter == "" {
		written = append(written, entry.Property)
	}
	for _, nested := range special.Nested {
		if nested.Role != Child {
			written = append(written, topLevel(nested.Path))
		}
		if nested.Role == Launch {
			read = append(read, "blockDeviceMappings", "networkInterfaces", "instanceType", "imageId")
		}
	}
	if special.Tasks {
		written = append(written, "propagateTags")
	}
	if special.Object {
		read = append(read, "bucket", "overrideProvider")
	}
	if special.Metadata != "" && !slices.Contains(written, topLevel(special.Metadata)) {
		read = append(read, topLevel(special.Metadata))
	}
	return written, read
}

func topLevel(path string) string {
	first, _, _ := strings.Cut(path, ".")
	return strings.TrimSuffix(first, "[]")
}
