// A provider that plans as Pulumi's Terraform bridge does.

package main

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/pkg/v3/resource/deploy/deploytest"
	"github.com/pulumi/pulumi/pkg/v3/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"github.com/pulumi/pulumi/sdk/v3/go/property"
)

// The bridge lists under this input those that it filled in itself.
const defaultsKey = "__defaults"

// plain keeps an unknown value as a resource.Computed, which equals no known one.
func plain(values property.Map) object { return resource.ToResourcePropertyMap(values).Mappable() }

func properties(values object) property.Map {
	return resource.FromResourcePropertyMap(resource.NewPropertyMapFromMap(values))
}

func hasGeneratedName(inputs object) bool {
	defaults, _ := inputs[defaultsKey].([]any)
	return len(defaults) > 0
}

type bridge struct {
	*attempt
	region string
}

func providerLoader(pkg tokens.Package, version string, run *attempt) *deploytest.ProviderLoader {
	load := func() (plugin.Provider, error) {
		b := &bridge{attempt: run}
		return &deploytest.Provider{
			DiffConfigF: diffConfig, ConfigureF: b.configure, CheckF: b.check, DiffF: diff,
			CreateF: b.create, ReadF: b.read, UpdateF: update, DeleteF: b.delete,
		}, nil
	}
	return deploytest.NewProviderLoader(pkg, semver.MustParse(version), load, deploytest.WithoutGrpc)
}

// Only a new region replaces the provider, and only if the old one was set.
func diffConfig(_ context.Context, r plugin.DiffConfigRequest) (plugin.DiffResult, error) {
	before, after := plain(r.OldInputs), plain(r.NewInputs)
	result := plugin.DiffResult{Changes: plugin.DiffNone}
	for _, name := range []string{"region", "profile", "maxRetries"} {
		if !reflect.DeepEqual(before[name], after[name]) {
			result.Changes = plugin.DiffSome
			result.ChangedKeys = append(result.ChangedKeys, resource.PropertyKey(name))
			if name == "region" && before[name] != nil {
				result.ReplaceKeys = []resource.PropertyKey{"region"}
			}
		}
	}
	return result, nil
}

func (b *bridge) configure(_ context.Context, r plugin.ConfigureRequest) (plugin.ConfigureResponse, error) {
	b.region, _ = plain(r.Inputs)["region"].(string)
	return plugin.ConfigureResponse{}, nil
}

// A name that is left out is generated once, and again for a replacement, whose check has no old inputs.
func (b *bridge) check(_ context.Context, r plugin.CheckRequest) (plugin.CheckResponse, error) {
	b.checked = r.URN
	inputs, old := plain(r.NewInputs), plain(r.OldInputs)
	inputs[defaultsKey] = []any{}
	if name := behaviours[string(r.URN.Type())].nameInput; name != "" && inputs[name] == nil {
		inputs[name], inputs[defaultsKey] = old[name], []any{name}
		if !hasGeneratedName(old) {
			inputs[name] = r.URN.Name() + "-" + b.cloud.fresh()
		}
	}
	return plugin.CheckResponse{Properties: properties(inputs)}, nil
}

func diff(_ context.Context, r plugin.DiffRequest) (plugin.DiffResult, error) {
	kind := behaviours[string(r.URN.Type())]
	state, inputs := plain(r.OldOutputs), plain(r.NewInputs)
	wanted := kind.settled(inputs, state)
	result := plugin.DiffResult{Changes: plugin.DiffNone}
	for _, name := range append(slices.Sorted(maps.Keys(kind.inputs)), kind.nameInput) {
		if slices.Contains(r.IgnoreChanges, name) || reflect.DeepEqual(state[name], wanted[name]) {
			continue
		}
		result.Changes = plugin.DiffSome
		result.ChangedKeys = append(result.ChangedKeys, resource.PropertyKey(name))
		if name == kind.nameInput || kind.inputs[name].replaces {
			result.ReplaceKeys = append(result.ReplaceKeys, resource.PropertyKey(name))
		}
	}
	isNamedByHand := kind.nameInput != "" && !hasGeneratedName(inputs)
	result.DeleteBeforeReplace = len(result.ReplaceKeys) > 0 && (kind.deletesFirst || isNamedByHand)
	return result, nil
}

func (b *bridge) create(_ context.Context, r plugin.CreateRequest) (plugin.CreateResponse, error) {
	outputs, err := b.cloud.create(string(r.URN.Type()), b.region, "", plain(r.Properties), b.lifted[failure{r.URN, taken}])
	if err != nil {
		return plugin.CreateResponse{}, err
	}
	return plugin.CreateResponse{ID: resource.ID(outputs["id"].(string)), Properties: properties(outputs)}, nil
}

// An object that no deployment made is taken to exist, just as the program that imports it declares it.
func (b *bridge) read(_ context.Context, r plugin.ReadRequest) (plugin.ReadResponse, error) {
	token := string(r.URN.Type())
	found := b.cloud.read(token, b.region, string(r.ID))
	if found == nil {
		var err error
		if found, err = b.cloud.create(token, b.region, string(r.ID), b.declared, true); err != nil {
			return plugin.ReadResponse{}, err
		}
	}
	inputs, outputs := properties(behaviours[token].settled(found, nil)), properties(found)
	return plugin.ReadResponse{ReadResult: plugin.ReadResult{ID: r.ID, Inputs: &inputs, Outputs: &outputs}}, nil
}

func update(_ context.Context, r plugin.UpdateRequest) (plugin.UpdateResponse, error) {
	kind, outputs := behaviours[string(r.URN.Type())], plain(r.OldOutputs)
	wanted := kind.settled(plain(r.NewInputs), outputs)
	for name := range kind.inputs {
		delete(outputs, name)
	}
	maps.Copy(outputs, wanted)
	return plugin.UpdateResponse{Properties: properties(outputs)}, nil
}

func (b *bridge) delete(_ context.Context, r plugin.DeleteRequest) (plugin.DeleteResponse, error) {
	token := string(r.URN.Type())
	if plain(r.Outputs)[behaviours[token].guard] == true && !b.lifted[failure{r.URN, guarded}] {
		return plugin.DeleteResponse{}, errGuarded
	}
	b.cloud.delete(token, b.region, string(r.ID))
	return plugin.DeleteResponse{}, nil
}
