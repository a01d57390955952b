//go:build yaml

package main

import (
	"context"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi-yaml/pkg/pulumiyaml"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func init() { languages["yaml"] = viaYAML }

// viaYAML runs the real Pulumi YAML evaluator.
func viaYAML(ctx *pulumi.Context, c testCase, edited bool, pkg *schema.Package) error {
	options := object{"protect": c.Protect, "ignoreChanges": append([]string{}, c.Ignore...), "replaceOnChanges": append([]string{}, c.Replace...)}
	if edited && c.Rename == "alias" {
		options["aliases"] = []string{"urn:pulumi:test::test::" + c.Type + "::" + c.name(false)}
	}
	declaration := object{"type": c.Type, "properties": c.inputs(edited), "options": options}
	source := encode(object{"name": "test", "runtime": "yaml", "resources": object{c.name(edited): declaration}})
	template, diagnostics, err := pulumiyaml.LoadYAMLBytes("Pulumi.yaml", []byte(source))
	if err != nil {
		return err
	}
	if diagnostics.HasErrors() {
		return diagnostics
	}
	return pulumiyaml.RunTemplate(ctx, template, nil, pulumiyaml.NewPackageLoaderFromSchemaLoader(onePackage{pkg: pkg}))
}

type onePackage struct {
	schema.ReferenceLoader
	pkg *schema.Package
}

func (l onePackage) LoadPackageReference(string, *semver.Version) (schema.PackageReference, error) {
	return l.pkg.Reference(), nil
}

func (l onePackage) LoadPackageReferenceV2(context.Context, *schema.PackageDescriptor) (schema.PackageReference, error) {
	return l.pkg.Reference(), nil
}
