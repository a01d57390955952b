package main

import (
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/ebs"
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/sqs"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		zone := config.Get(ctx, "zone")
		if zone == "" {
			zone = "«eu-west-1a→eu-west-1b»"
		}
		data, err := ebs.NewVolume(ctx, "data", &ebs.VolumeArgs{AvailabilityZone: pulumi.String(zone), Size: pulumi.Int(8)})
		if err != nil {
			return err
		}
		ebs.NewSnapshot(ctx, "backup", &ebs.SnapshotArgs{VolumeId: data.ID()})
		sqs.NewQueue(ctx, "«jobs→tasks»", &sqs.QueueArgs{DelaySeconds: pulumi.Int(1)}, pulumi.Aliases([]pulumi.Alias{«→{Name: pulumi.String("jobs")}»}))
		sqs.NewQueue(ctx, "mail", &sqs.QueueArgs{DelaySeconds: pulumi.Int(«1→2»)})
		sqs.NewQueue(ctx, "kept", &sqs.QueueArgs{DelaySeconds: pulumi.Int(«1→2»)}, pulumi.IgnoreChanges([]string{"delaySeconds"}))
		sqs.NewQueue(ctx, "guarded", &sqs.QueueArgs{Name: pulumi.String("«a→b»")}, pulumi.Protect(true))
		«sqs.NewQueue(ctx, "old", nil)→»
		return nil
	})
}
