// Registers a program's resources with the engine, one after the other, and does the little that an SDK adds.

package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/resource/deploy/deploytest"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

type registration struct {
	urn     resource.URN
	id      resource.ID
	outputs object
	// What its children inherit: the explicit aws provider, and the transforms, nearest first.
	provider   string
	transforms []transform
}

type sdk struct {
	*attempt
	monitor    *deploytest.ResourceMonitor
	callbacks  *deploytest.CallbackServer
	settings   map[string]string
	locals     object
	registered map[int]registration
}

func (s *sdk) run(p program) error {
	defer s.closeCallbacks()
	root, err := s.monitor.RegisterResource(resource.RootStackType, projectName+"-"+stackName, false)
	if err != nil {
		return err
	}
	for _, callback := range s.callbacksFor(p.Transforms) {
		check(s.monitor.RegisterStackTransform(callback))
	}
	stack := registration{urn: root.URN, transforms: p.Transforms}
	for _, each := range p.Groups {
		for _, round := range s.rounds(each.Repeat) {
			s.locals = object{"key": round[0], "value": round[1], "stack": stackName}
			owner := stack
			if each.Component != nil {
				if err := s.register(*each.Component, stack); err != nil {
					return err
				}
				owner = s.registered[each.Component.ID]
			}
			for _, declared := range each.Resources {
				if err := s.register(declared, owner); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (s *sdk) register(d declaration, parent registration) error {
	if d.Options.Parent != nil {
		parent = s.registered[*d.Options.Parent]
	}
	own := registration{provider: parent.provider, transforms: slices.Concat(d.Options.Transforms, parent.transforms)}
	if d.Options.Provider != nil {
		provider := s.registered[*d.Options.Provider]
		own.provider = string(provider.urn) + "::" + string(provider.id)
	}
	inputs, dependencies := object{}, map[resource.PropertyKey][]resource.URN{}
	for name, e := range d.Inputs {
		var from []resource.URN
		inputs[name] = s.value(e, &from)
		dependencies[resource.PropertyKey(name)] = from
	}
	for _, t := range own.transforms {
		if t.IsLegacy && t.concerns(d.Token) {
			t.rewrite(inputs, &d.Options)
			if t.Effect.Input != nil {
				// Given no entry at all, the engine would take every input to depend on everything.
				dependencies[resource.PropertyKey(t.Effect.Input.Name)] = nil
			}
		}
	}
	request := s.request(d.Options)
	request.Parent, request.Inputs, request.PropertyDeps = parent.urn, properties(inputs), dependencies
	for _, name := range slices.Sorted(maps.Keys(dependencies)) {
		request.Dependencies = append(request.Dependencies, dependencies[name]...)
	}
	if strings.HasPrefix(d.Token, "aws:") {
		request.Provider = own.provider
	}
	for _, t := range own.transforms {
		if !t.IsLegacy && t.concerns(d.Token) {
			t.rewrite(inputs, &options{})
		}
	}
	name, token := s.text(d.Name, nil), tokens.Type(d.Token)
	s.declared = inputs
	if s.lifted[failure{urnOf(parent.urn, token, name), imported}] {
		request.ImportID = ""
	}

	response, err := s.monitor.RegisterResource(token, name, token.Package() != projectName, request)
	if err != nil {
		return err
	}
	own.urn, own.id, own.outputs = response.URN, response.ID, plain(response.Outputs)
	s.registered[d.ID] = own
	return nil
}

func urnOf(parent resource.URN, token tokens.Type, name string) resource.URN {
	if parent.Type() == resource.RootStackType {
		return resource.NewURN(stackName, projectName, "", token, name)
	}
	return resource.NewURN(stackName, projectName, parent.QualifiedType(), token, name)
}

func (s *sdk) request(o options) deploytest.ResourceOptions {
	request := deploytest.ResourceOptions{
		Protect: o.Protect, RetainOnDelete: o.RetainOnDelete, DeleteBeforeReplace: o.DeleteBeforeReplace,
		IgnoreChanges: o.IgnoreChanges, ReplaceOnChanges: o.ReplaceOnChanges,
		Transforms: s.callbacksFor(o.Transforms), AliasSpecs: true,
	}
	if o.DependsOn != nil {
		request.Dependencies = []resource.URN{s.registered[*o.DependsOn].urn}
	}
	if o.DeletedWith != nil {
		request.DeletedWith = s.registered[*o.DeletedWith].urn
	}
	if o.ReplaceWith != nil {
		request.ReplaceWith = []resource.URN{s.registered[*o.ReplaceWith].urn}
	}
	if o.ReplacementTrigger != nil {
		request.ReplacementTrigger = properties(object{"trigger": s.known(*o.ReplacementTrigger)}).Get("trigger")
	}
	if o.Import != nil {
		request.ImportID = resource.ID(s.known(*o.Import).(string))
	}
	for _, each := range o.Aliases {
		request.Aliases = append(request.Aliases, s.alias(each))
	}
	return request
}

func (s *sdk) alias(a alias) *pulumirpc.Alias {
	if len(a.URN) > 0 {
		return &pulumirpc.Alias{Alias: &pulumirpc.Alias_Urn{Urn: s.text(a.URN, nil)}}
	}
	spec := &pulumirpc.Alias_Spec{Name: s.text(a.Name, nil), Type: a.Type, Stack: a.Stack}
	if a.NoParent {
		spec.Parent = &pulumirpc.Alias_Spec_NoParent{NoParent: true}
	} else if a.Parent != nil {
		spec.Parent = &pulumirpc.Alias_Spec_ParentUrn{ParentUrn: string(s.registered[*a.Parent].urn)}
	}
	return &pulumirpc.Alias{Alias: &pulumirpc.Alias_Spec_{Spec: spec}}
}
