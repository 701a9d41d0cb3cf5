package analyzer

import (
	"cmp"
	"hash/maphash"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/encoding"
	protocodec "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// lazyCodec leaves the properties and the provider of each resource encoded, among its unknown fields. Decoding them
// all would cost as much as the checks do, and most are never read or were decoded for an earlier call.
type lazyCodec struct{ encoding.CodecV2 }

func newLazyCodec() lazyCodec { return lazyCodec{encoding.GetCodecV2(protocodec.Name)} }

// The first two are the same in AnalyzeRequest and AnalyzerResource.
const (
	propertiesField protowire.Number = 2
	providerField   protowire.Number = 6
	resourcesField  protowire.Number = 1
)

func (c lazyCodec) Unmarshal(data mem.BufferSlice, message any) error {
	switch request := message.(type) {
	case *pulumirpc.AnalyzeRequest:
		return unmarshalResource(data.Materialize(), request)
	case *pulumirpc.AnalyzeStackRequest:
		return eachField(data.Materialize(), func(number protowire.Number, field []byte) error {
			if number != resourcesField {
				return nil
			}
			resource := new(pulumirpc.AnalyzerResource)
			request.Resources = append(request.Resources, resource)
			return unmarshalResource(contents(field), resource)
		})
	}
	return c.CodecV2.Unmarshal(data, message)
}

func unmarshalResource(data []byte, resource proto.Message) error {
	rest := make([]byte, 0, 512)
	err := eachField(data, func(number protowire.Number, field []byte) error {
		if number != propertiesField && number != providerField {
			rest = append(rest, field...)
		}
		return nil
	})
	err = cmp.Or(err, proto.Unmarshal(rest, resource))
	resource.ProtoReflect().SetUnknown(data)
	return err
}

// deferred returns the message that the codec left in a field, or nil.
func deferred(resource proto.Message, wanted protowire.Number) (data []byte) {
	_ = eachField(resource.ProtoReflect().GetUnknown(), func(number protowire.Number, field []byte) error {
		if number == wanted {
			data = contents(field)
		}
		return nil
	})
	return data
}

var seed = maphash.MakeSeed()

// fingerprint is the same for every encoding of one message. The bytes are not: the engine writes maps in any order.
func fingerprint(data []byte, message protoreflect.MessageDescriptor) (sum uint64) {
	var position uint64
	_ = eachField(data, func(number protowire.Number, field []byte) error {
		described := message.Fields().ByNumber(number)
		if described == nil || !described.IsMap() {
			position++
		}
		var content uint64
		if described != nil && described.Message() != nil {
			content = fingerprint(contents(field), described.Message())
		} else {
			content = maphash.Bytes(seed, field)
		}
		sum += maphash.Comparable(seed, [...]uint64{uint64(number), position, content})
		return nil
	})
	return sum
}

func contents(field []byte) []byte {
	_, _, tagLength := protowire.ConsumeTag(field)
	data, _ := protowire.ConsumeBytes(field[tagLength:])
	return data
}

func eachField(data []byte, visit func(number protowire.Number, field []byte) error) error {
	for len(data) > 0 {
		number, _, length := protowire.ConsumeField(data)
		if length < 0 {
			return protowire.ParseError(length)
		}
		if err := visit(number, data[:length]); err != nil {
			return err
		}
		data = data[length:]
	}
	return nil
}
