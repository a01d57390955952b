package main

import (
	"context"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/pkg/v3/resource/deploy/deploytest"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
)

// Like aws-native, the provider leaves it to the engine to find differences, unless it plans a replacement itself.
func providerLoader(pkg string, c *cloud) *deploytest.ProviderLoader {
	load := func() (provider, error) {
		return &deploytest.Provider{
			DiffF: func(_ context.Context, r diffRequest) (diffResult, error) {
				result := diffResult{DeleteBeforeReplace: pkg == "aws-native"}
				for _, name := range c.replacedBy(plain(r.OldInputs), plain(r.NewInputs)) {
					result.Changes, result.ReplaceKeys = diffSome, append(result.ReplaceKeys, resource.PropertyKey(name))
				}
				return result, nil
			},
			CreateF: func(_ context.Context, r createRequest) (createResponse, error) {
				return createResponse{ID: resource.ID(c.create()), Properties: r.Properties}, nil
			},
			UpdateF: func(_ context.Context, r updateRequest) (updateResponse, error) {
				return updateResponse{Properties: r.NewInputs}, c.update(plain(r.OldInputs), plain(r.NewInputs))
			},
			DeleteF: func(context.Context, deleteRequest) (deleteResponse, error) {
				c.delete()
				return deleteResponse{}, nil
			},
		}, nil
	}
	return deploytest.NewProviderLoader(tokens.Package(pkg), semver.MustParse("1.0.0"), load, deploytest.WithoutGrpc)
}
