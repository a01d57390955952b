//go:build !earlier

package main

import (
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/pulumi/pulumi/pkg/v3/resource/deploy/deploytest"
	"github.com/pulumi/pulumi/pkg/v3/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/property"
)

type (
	provider       = plugin.Provider
	runInfo        = plugin.RunInfo
	diffRequest    = plugin.DiffRequest
	diffResult     = plugin.DiffResult
	createRequest  = plugin.CreateRequest
	createResponse = plugin.CreateResponse
	updateRequest  = plugin.UpdateRequest
	updateResponse = plugin.UpdateResponse
	deleteRequest  = plugin.DeleteRequest
	deleteResponse = plugin.DeleteResponse
)

const diffSome = plugin.DiffSome

func plain(values property.Map) object { return resource.ToResourcePropertyMap(values).Mappable() }

func pluginHost(language deploytest.LanguageRuntimeFactory, loader *deploytest.ProviderLoader) deploytest.PluginHostFactory {
	return deploytest.NewPluginHostF(nil, nil, language, nil, nil, loader)
}

func importSpec(spec schema.PackageSpec) (*schema.Package, error) {
	return schema.ImportSpec(spec, nil, schema.NewNullLoader(), schema.ValidationOptions{})
}
