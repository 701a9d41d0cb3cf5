package analyzer

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"github.com/pulumi/pulumi/sdk/v3/go/propertyrpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
)

func randomValue(random *rand.Rand, depth int) any {
	leaves := []any{nil, true, false, 0.0, -1.5, math.Inf(1), "", "é\x00", sig.UnknownStringValue, sig.UnknownArrayValue}
	switch kind := random.IntN(20); {
	case depth == 0 || kind > 8:
		return leaves[random.IntN(len(leaves))]
	case kind == 0:
		return map[string]any{sig.Key: []string{sig.Secret, sig.OutputValue, "a newer kind"}[random.IntN(3)], "value": randomValue(random, depth-1)}
	case kind < 5:
		items := make([]any, random.IntN(3))
		for i := range items {
			items[i] = randomValue(random, depth-1)
		}
		return items
	}
	entries := map[string]any{}
	for range random.IntN(4) {
		entries[[]string{"", "a", "tags", "__defaults"}[random.IntN(4)]] = randomValue(random, depth-1)
	}
	return entries
}

func TestPlainPropertiesDecodeAsTheSDKDecodesThem(t *testing.T) {
	random, plain := rand.New(rand.NewPCG(1, 2)), 0
	const count = 3000
	for range count {
		wire, err := structpb.NewStruct(map[string]any{"a": randomValue(random, 4), "b": randomValue(random, 4)})
		if err != nil {
			t.Fatal(err)
		}
		data, err := proto.Marshal(wire)
		if err != nil {
			t.Fatal(err)
		}
		want, wantErr := propertyrpc.Unmarshal(wire)
		got, err := plainMap(data)
		if err != nil {
			continue
		}
		if plain++; wantErr != nil || !property.New(got).Equals(property.New(want)) {
			t.Fatalf("%v: got %#v, want %#v and %v", wire, got, want, wantErr)
		}
	}
	if plain < count/2 || plain > count*9/10 {
		t.Errorf("%d of %d were plain, so one way is hardly tested", plain, count)
	}
}
