package provider

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"github.com/pulumi/pulumi/sdk/v3/go/propertyrpc"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/internal/base/printable"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/tags/settings"
)

var mergeFunction = newFunction(Name+":autotag:merge",
	"Says what to change in one resource's inputs, so that it has the given tags. It is what `registerAutoTags` calls; programs do not need it.",
	mergeTags)

// Property values travel as JSON text, since the engine and the SDKs make a whole call unknown or secret for one such value.
type mergeArgs struct {
	Type          string   `required:"true" doc:"The resource's type token."`
	Name          string   `required:"true" doc:"The resource's name, for messages."`
	Values        string   `required:"true" doc:"JSON in Pulumi's wire form, with the maps tags, inputs and provider."`
	Options       string   `required:"true" doc:"JSON with the auto-tag policy's options, and exclude."`
	IgnoreChanges []string `doc:"The resource's ignoreChanges option."`
}

type mergeResult struct {
	Changed  string `doc:"JSON in Pulumi's wire form, with each input that changes. It is empty when none does."`
	Warnings string `doc:"JSON that maps a topic to a warning. Resources with the same cause have the same topic."`
	Refusal  string `doc:"Why the resource must fail, or empty."`
}

func mergeTags(_ *call, args mergeArgs) mergeResult {
	warnings := map[string]string{}
	changed, err := args.merge(warnings)
	if err != nil {
		return mergeResult{Refusal: err.Error()}
	}
	text, _ := json.Marshal(warnings) // A map of strings always encodes.
	return mergeResult{Changed: changed, Warnings: string(text)}
}

func (a mergeArgs) merge(warnings map[string]string) (changed string, err error) {
	options, err := settings.ParseOptions([]byte(a.Options))
	if err != nil {
		return "", err
	}
	tagger, err := autotag.New(options...)
	if err != nil {
		return "", err
	}
	// They take a pass over every type, and are the same for each resource.
	if _, said := warnedOptions.LoadOrStore(a.Options, true); !said {
		for _, warning := range tagger.Warnings() {
			warnings[warning] = warning
		}
	}
	values, err := decodeValues(a.Values)
	if err != nil {
		return "", err
	}
	resource := autotag.Resource{
		Type: a.Type, Name: a.Name, IgnoreChanges: a.IgnoreChanges,
		Inputs: asMap(values.Get("inputs")), Provider: asMap(values.Get("provider")),
	}
	wanted := values.Get("tags")
	if wanted.IsComputed() {
		return changedInputs(resource.Inputs, tagger.MergeUnknown(resource))
	}
	if !wanted.IsMap() {
		return "", errors.New("tags: want a map of keys to values")
	}
	merged, err := tagger.Merge(resource, asMap(wanted))
	if err != nil {
		return "", err
	}
	for _, skip := range merged.Skips {
		if !skip.Routine {
			what := describeSkip(skip)
			warnings[a.Type+what] = printable.Line(fmt.Sprintf("%s %q, and others like it: %s", a.Type, a.Name, what))
		}
	}
	return changedInputs(resource.Inputs, merged.Inputs)
}

// warnedOptions holds each text of options whose warnings have been given.
var warnedOptions sync.Map

func decodeValues(text string) (property.Map, error) {
	var encoded structpb.Struct
	if encoded.UnmarshalJSON([]byte(text)) != nil {
		// The parser's own words could quote a secret.
		return property.Map{}, errors.New("values: want a JSON object")
	}
	return propertyrpc.Unmarshal(&encoded)
}

// asMap passes a map's own secrecy and dependencies on to its values.
func asMap(value property.Value) property.Map {
	entries := map[string]property.Value{}
	if value.IsMap() {
		for key, entry := range prop.All(value.AsMap()) {
			entries[key] = entry.WithSecret(prop.IsSecret(entry) || prop.IsSecret(value)).
				WithDependencies(slices.Concat(entry.Dependencies(), value.Dependencies()))
		}
	}
	return property.NewMap(entries)
}

func describeSkip(skip autotag.Skip) string {
	what := "tags"
	if skip.Key != "" {
		what = fmt.Sprintf("tag %q", skip.Key)
	}
	if skip.Path != "" && skip.Path != "tags" {
		what += " at " + skip.Path
	}
	return what + " left alone: " + skip.Reason
}

func changedInputs(before, after property.Map) (string, error) {
	changed := map[string]property.Value{}
	for name, value := range prop.All(after) {
		if !value.Equals(before.Get(name)) {
			changed[name] = value
		}
	}
	if len(changed) == 0 {
		return "", nil
	}
	text, err := propertyrpc.Marshal(property.NewMap(changed)).MarshalJSON()
	return string(text), err
}
