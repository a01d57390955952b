package service

import (
	"fmt"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ecr"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

type Args struct{ Scanned bool }

type Service struct {
	pulumi.ResourceState
	Images *ecr.Repository
}

func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*Service, error) {
	s := &Service{}
	err := ctx.RegisterComponentResource("shop:index:Service", name, s, opts...)
	if err != nil {
		return nil, err
	}
	s.Images, err = ecr.NewRepository(ctx, name+"-images", &ecr.RepositoryArgs{
		ImageScanningConfiguration: &ecr.RepositoryImageScanningConfigurationArgs{ScanOnPush: pulumi.Bool(args.Scanned)},
		EncryptionConfigurations: ecr.RepositoryEncryptionConfigurationArray{
			ecr.RepositoryEncryptionConfigurationArgs{EncryptionType: pulumi.String("AES256")},
		},
	}, pulumi.Parent(s))
	if err != nil {
		return nil, fmt.Errorf("images of %s: %w", name, err)
	}
	if err := newInbox(ctx, name, s); err != nil {
		return nil, err
	}
	return s, ctx.RegisterResourceOutputs(s, pulumi.Map{})
}
