package main

import (
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/kms"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/sns"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/sqs"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() { pulumi.Run(run) }

type site struct{ pulumi.ResourceState }

func run(ctx *pulumi.Context) error {
	europe := &site{}
	if err := ctx.RegisterComponentResource("shop:index:Area", "europe", europe); err != nil {
		return err
	}
	for _, region := range []string{"eu-west-1", "us-west-2"} {
		provider, err := aws.NewProvider(ctx, region, &aws.ProviderArgs{Region: pulumi.String(region)})
		if err != nil {
			return err
		}
		opts := []pulumi.ResourceOption{pulumi.Provider(provider)}
		if strings.HasPrefix(region, "eu-") {
			opts = append(opts, pulumi.Parent(europe))
		}
		key, err := kms.NewKey(ctx, "key-"+region, &kms.KeyArgs{Description: pulumi.String(region)}, opts...)
		if err != nil {
			return err
		}
		_, err = sns.NewTopic(ctx, "alerts-"+region, nil, append(opts, pulumi.Parent(key))...)
		if err != nil {
			return err
		}
		s := &site{}
		err = ctx.RegisterComponentResource("shop:index:Site", "site-"+region, s, pulumi.Providers(provider))
		if err != nil {
			return err
		}
		_, err = sqs.NewQueue(ctx, "jobs-"+region, nil, pulumi.Parent(s))
		if err != nil {
			return err
		}
	}
	return nil
}
