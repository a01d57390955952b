package main

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ebs"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"pulint/gosdk/programs/packages/internal/naming"
)

func main() { pulumi.Run(run) }

func run(ctx *pulumi.Context) error {
	for _, tier := range []naming.Tier{naming.Hot, naming.Warm, naming.Cold} {
		_, err := ebs.NewVolume(ctx, naming.Of(tier), &ebs.VolumeArgs{
			AvailabilityZone: pulumi.String(naming.Zone),
			Size:             pulumi.Int(naming.Sizes[tier]),
			Tags:             pulumi.ToStringMap(naming.Tags),
		})
		if err != nil {
			return err
		}
	}
	return nil
}
