package analyzer

import (
	"errors"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
)

func TestTheCodecDefersPropertiesAndLosesNothing(t *testing.T) {
	properties := &structpb.Struct{Fields: map[string]*structpb.Value{"size": structpb.NewNumberValue(3)}}
	provider := &pulumirpc.AnalyzerProviderResource{Urn: "provider", Properties: properties}
	options := &pulumirpc.AnalyzerResourceOptions{Protect: true}
	receive := func(sent, into proto.Message) {
		data, err := proto.Marshal(sent)
		if err == nil {
			err = newLazyCodec().Unmarshal(mem.BufferSlice{mem.SliceBuffer(data)}, into)
		}
		if err != nil {
			t.Fatal(err)
		}
		if newLazyCodec().Unmarshal(mem.BufferSlice{mem.SliceBuffer(data[:len(data)-1])}, into.ProtoReflect().New().Interface()) == nil {
			t.Error("a message that was cut short was taken")
		}
	}
	// complete puts back what was deferred, which must be all that is missing.
	complete := func(resource proto.Message) (*structpb.Struct, *pulumirpc.AnalyzerProviderResource) {
		properties, provider := new(structpb.Struct), new(pulumirpc.AnalyzerProviderResource)
		err := errors.Join(proto.Unmarshal(deferred(resource, propertiesField), properties), proto.Unmarshal(deferred(resource, providerField), provider))
		if err != nil {
			t.Fatal(err)
		}
		resource.ProtoReflect().SetUnknown(nil)
		return properties, provider
	}

	one := &pulumirpc.AnalyzeRequest{Type: "t", Urn: "u", Name: "n", Properties: properties, Provider: provider, Options: options}
	var request pulumirpc.AnalyzeRequest
	receive(one, &request)
	if request.Properties, request.Provider = complete(&request); !proto.Equal(&request, one) {
		t.Errorf("got %v, want %v", &request, one)
	}

	all := &pulumirpc.AnalyzeStackRequest{Resources: []*pulumirpc.AnalyzerResource{{}, {
		Type: "t", Urn: "u", Name: "n", Properties: properties, Provider: provider, Options: options, Parent: "p", Dependencies: []string{"a", "b"},
		PropertyDependencies: map[string]*pulumirpc.AnalyzerPropertyDependencies{"x": {Urns: []string{"a"}}, "y": {Urns: []string{"b"}}},
	}}}
	var stack pulumirpc.AnalyzeStackRequest
	receive(all, &stack)
	last := stack.GetResources()[1]
	last.Properties, last.Provider = complete(last)
	if !proto.Equal(&stack, all) {
		t.Errorf("got %v, want %v", &stack, all)
	}
}

func TestAFingerprintIgnoresOnlyTheOrderOfMaps(t *testing.T) {
	seen := map[uint64]string{}
	for _, text := range []string{
		`{"a": 1, "b": 2, "c": {"d": [1, 2], "e": "x", "f": null}}`, `{"a": 2, "b": 1, "c": {"d": [1, 2], "e": "x", "f": null}}`,
		`{"a": 1, "b": 2, "c": {"d": [2, 1], "e": "x", "f": null}}`, `{"a": 1, "b": 2, "c": {"d": [1, 2], "f": null}, "e": "x"}`,
		`{"a": {}}`, `{"a": []}`, `{"a": [[]]}`, `{"a": ""}`, `{"a": [{"b": 1}, {}]}`, `{"a": [{}, {"b": 1}]}`, `{}`,
	} {
		provider := &pulumirpc.AnalyzerProviderResource{Urn: "provider", Properties: new(structpb.Struct)}
		if err := provider.GetProperties().UnmarshalJSON([]byte(text)); err != nil {
			t.Fatal(err)
		}
		prints := map[uint64]bool{}
		for range 50 {
			data, err := proto.Marshal(provider)
			if err != nil {
				t.Fatal(err)
			}
			prints[fingerprint(data, provider.ProtoReflect().Descriptor())] = true
		}
		for sum := range prints {
			if len(prints) > 1 || seen[sum] != "" {
				t.Fatalf("%s has %d fingerprints, and shares one with %q", text, len(prints), seen[sum])
			}
			seen[sum] = text
		}
	}
}
