package main

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

const account = "123456789012"

var unknown = resource.MakeComputed(resource.NewProperty(""))

// object is one resource, with the inputs that it is about to have.
type object struct {
	resourceType
	settings
	urn    resource.URN
	inputs resource.PropertyMap
}

// replaceKeys are the inputs that cannot change in place.
func (o object) replaceKeys() []string {
	return strings.Fields(o.replaceOn + " " + string(o.name))
}

// digest is the source of everything that is made up for the resource.
func (o object) digest() []byte {
	hash := sha256.New()
	hash.Write([]byte(o.urn))
	for key := range strings.FieldsSeq(o.replaceOn) {
		hash.Write([]byte(reveal(o.inputs[resource.PropertyKey(key)]).String()))
	}
	return hash.Sum(nil)
}

func (o object) hex(digits int) string { return hex.EncodeToString(o.digest())[:digits] }

// text is a string input, or "" if it is missing or unknown.
func (o object) text(key resource.PropertyKey) string {
	if value := reveal(o.inputs[key]); value.IsString() {
		return value.StringValue()
	}
	return ""
}

func (o object) id() string {
	if o.idPrefix == "" {
		return o.text(o.name)
	}
	return o.idPrefix + "-0" + o.hex(16)
}

func (o object) arn() string {
	service, _, _ := strings.Cut(o.urn.Type().Module().Name().String(), "/")
	region := o.region
	switch service {
	case "s3":
		return "arn:aws:s3:::" + o.id()
	case "iam":
		region = ""
	}
	return fmt.Sprintf("arn:aws:%s:%s:%s:%s/%s", service, region, account, strings.ToLower(o.urn.Type().Name().String()), o.id())
}

// autoName fills in a missing name, and keeps the one that was given before.
func (o object) autoName(old resource.PropertyMap) {
	switch {
	case o.name == "" || o.inputs.HasValue(o.name):
	case old.HasValue(o.name):
		o.inputs[o.name] = old[o.name]
	case o.text(o.name+"Prefix") != "":
		o.inputs[o.name] = resource.NewProperty(o.text(o.name+"Prefix") + o.hex(26))
	default:
		o.inputs[o.name] = resource.NewProperty(o.urn.Name() + "-" + o.hex(7))
	}
}

// tagsAll is the resource's tags over the provider's defaults, or null for a type whose tags are not a map.
func (o object) tagsAll() resource.PropertyValue {
	if field, ok := o.args.ElementType().FieldByName("Tags"); !ok || field.Type.Kind() != reflect.Map {
		return resource.NewNullProperty()
	}
	own, all := reveal(o.inputs["tags"]), o.defaultTags.Copy()
	if own.IsComputed() {
		return unknown
	}
	if own.IsObject() {
		maps.Copy(all, own.ObjectValue())
	}
	if o.inputs["tags"].IsSecret() {
		return resource.MakeSecret(resource.NewProperty(all))
	}
	return resource.NewProperty(all)
}

// outputs are the inputs, with what AWS computes filled in. Before a resource exists, that is unknown.
func (o object) outputs(exists bool) resource.PropertyMap {
	computed := fields{"arn": o.arn()}
	if o.computed != nil {
		maps.Copy(computed, o.computed(o))
	}
	outputs := fill(o.inputs, resource.NewPropertyMapFromMap(computed), exists)
	if all := o.tagsAll(); !all.IsNull() {
		outputs["tagsAll"] = all
	}
	return outputs
}

func fill(given, computed resource.PropertyMap, exists bool) resource.PropertyMap {
	filled := given.Copy()
	for key, value := range computed {
		switch own := given[key]; {
		case own.IsObject() && value.IsObject():
			filled[key] = resource.NewProperty(fill(own.ObjectValue(), value.ObjectValue(), exists))
		case !own.IsNull():
		case exists:
			filled[key] = value
		default:
			filled[key] = unknown
		}
	}
	return filled
}

// changedKeys lists the inputs that differ from the old ones, and tagsAll if the provider's defaults change it.
func (o object) changedKeys(oldInputs, oldOutputs resource.PropertyMap) []string {
	var keys []string
	for _, key := range slices.Compact(slices.Sorted(slices.Values(append(oldInputs.StableKeys(), o.inputs.StableKeys()...)))) {
		if o.inputs[key].ContainsUnknowns() || !reveal(oldInputs[key]).DeepEquals(reveal(o.inputs[key])) {
			keys = append(keys, string(key))
		}
	}
	if !slices.Contains(keys, "tags") && !reveal(o.tagsAll()).DeepEquals(reveal(oldOutputs["tagsAll"])) {
		keys = append(keys, "tagsAll")
	}
	return keys
}

// advanceVersion gives a launch template a new version when its launch data changes.
func (o object) advanceVersion(outputs, oldOutputs resource.PropertyMap, changed []string, preview bool) {
	latest := oldOutputs["latestVersion"]
	if !latest.IsNumber() {
		return
	}
	notLaunchData := []string{"tags", "tagsAll", "defaultVersion", "updateDefaultVersion"}
	if slices.ContainsFunc(changed, func(key string) bool { return !slices.Contains(notLaunchData, key) }) {
		latest = resource.NewProperty(latest.NumberValue() + 1)
		if preview {
			latest = unknown
		}
	}
	outputs["latestVersion"] = latest
	if follow := o.inputs["updateDefaultVersion"]; follow.IsBool() && follow.BoolValue() {
		outputs["defaultVersion"] = latest
	} else if !o.inputs.HasValue("defaultVersion") {
		outputs["defaultVersion"] = oldOutputs["defaultVersion"]
	}
}
