package main

import (
	"context"
	"slices"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// A program is one version of a case, as one language registers it.
type program func(ctx *pulumi.Context, c testCase, edited bool, pkg *schema.Package) error

// The test host has no address to log to.
type noLog struct{}

func (noLog) Debug(string, *pulumi.LogArgs) error { return nil }
func (noLog) Info(string, *pulumi.LogArgs) error  { return nil }
func (noLog) Warn(string, *pulumi.LogArgs) error  { return nil }
func (noLog) Error(string, *pulumi.LogArgs) error { return nil }

func run(monitor string, body pulumi.RunFunc) error {
	ctx, err := pulumi.NewContext(context.Background(), pulumi.RunInfo{Project: "test", Stack: "test", MonitorAddr: monitor})
	if err != nil {
		return err
	}
	defer ctx.Close()
	ctx.Log = noLog{}
	return pulumi.RunWithContext(ctx, body)
}

// viaSDK adds the replaceOnChanges that Pulumi's generator writes into the SDK of every language.
func viaSDK(ctx *pulumi.Context, c testCase, edited bool, pkg *schema.Package) error {
	declared, _ := pkg.GetResource(c.Type)
	injected, _ := declared.ReplaceOnChanges()
	return register(ctx, c, edited, schema.PropertyListJoinToString(injected, func(name string) string { return name }))
}

func register(ctx *pulumi.Context, c testCase, edited bool, injected []string) error {
	own := []pulumi.ResourceOption{pulumi.IgnoreChanges(c.Ignore), pulumi.ReplaceOnChanges(c.Replace)}
	options := []pulumi.ResourceOption{pulumi.Protect(c.Protect), pulumi.ReplaceOnChanges(injected)}
	if c.Component != "" {
		var component struct{ pulumi.ResourceState }
		if err := ctx.RegisterComponentResource("test:index:Wrapper", "wrapper", &component, own...); err != nil {
			return err
		}
		options = append(options, pulumi.Parent(&component))
	}
	if c.Component != "keeps" {
		options = slices.Concat(own, options)
	}
	if edited && c.Rename == "alias" {
		options = append(options, pulumi.Aliases([]pulumi.Alias{{Name: pulumi.String(c.name(false))}}))
	}
	var registered struct{ pulumi.CustomResourceState }
	return ctx.RegisterResource(c.Type, c.name(edited), pulumi.ToMap(c.inputs(edited)), &registered, options...)
}
