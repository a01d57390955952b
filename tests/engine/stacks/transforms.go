// A transform as an SDK runs it, and as a callback for the engine.

package main

import (
	"slices"

	"github.com/pulumi/pulumi/pkg/v3/resource/deploy/deploytest"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
)

func (t transform) concerns(token string) bool { return t.Only == token }

func (t transform) rewrite(inputs object, o *options) {
	switch effect := t.Effect; {
	case effect.Input != nil:
		inputs[effect.Input.Name] = effect.Input.Value
	case effect.Flag != nil:
		flags := map[string]**bool{
			"protect": &o.Protect, "retainOnDelete": &o.RetainOnDelete, "deleteBeforeReplace": &o.DeleteBeforeReplace,
		}
		*flags[effect.Flag.Name] = &effect.Flag.Value
	default:
		o.IgnoreChanges = slices.Concat(o.IgnoreChanges, []string{effect.Ignore})
	}
}

func (t transform) answer(message []byte) (proto.Message, error) {
	var request pulumirpc.TransformRequest
	if err := proto.Unmarshal(message, &request); err != nil {
		return nil, err
	}
	inputs, sent := request.Properties.AsMap(), request.Options
	if t.concerns(request.Type) {
		o := options{
			Protect: sent.Protect, RetainOnDelete: sent.RetainOnDelete,
			DeleteBeforeReplace: sent.DeleteBeforeReplace, IgnoreChanges: sent.IgnoreChanges,
		}
		t.rewrite(inputs, &o)
		sent.Protect, sent.RetainOnDelete = o.Protect, o.RetainOnDelete
		sent.DeleteBeforeReplace, sent.IgnoreChanges = o.DeleteBeforeReplace, o.IgnoreChanges
	}
	rewritten, err := structpb.NewStruct(inputs)
	return &pulumirpc.TransformResponse{Properties: rewritten, Options: sent}, err
}

func (s *sdk) callbacksFor(transforms []transform) (all []*pulumirpc.Callback) {
	for _, t := range transforms {
		if t.IsLegacy {
			continue
		}
		var err error
		if s.callbacks == nil {
			s.callbacks, err = deploytest.NewCallbacksServer()
			check(err)
		}
		callback, err := s.callbacks.Allocate(t.answer)
		check(err)
		all = append(all, callback)
	}
	return all
}

func (s *sdk) closeCallbacks() {
	if s.callbacks != nil {
		check(s.callbacks.Close())
	}
}
