package main

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ebs"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/sqs"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() { pulumi.Run(run) }

type group struct{ pulumi.ResourceState }

func encrypt(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
	if args.Type != "aws:ebs/volume:Volume" {
		return nil
	}
	props := *args.Props.(*ebs.VolumeArgs)
	props.Encrypted = pulumi.Bool(true)
	return &pulumi.ResourceTransformationResult{Props: &props, Opts: args.Opts}
}

func delay(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
	if args.Type != "aws:sqs/queue:Queue" {
		return nil
	}
	props := args.Props.(*sqs.QueueArgs)
	props.DelaySeconds = pulumi.Int(60)
	return &pulumi.ResourceTransformationResult{Props: props, Opts: args.Opts}
}

func run(ctx *pulumi.Context) error {
	if err := ctx.RegisterStackTransformation(encrypt); err != nil {
		return err
	}
	g := &group{}
	err := ctx.RegisterComponentResource("shop:index:Group", "slow", g,
		pulumi.Transformations([]pulumi.ResourceTransformation{delay}))
	if err != nil {
		return err
	}
	_, err = sqs.NewQueue(ctx, "inside", &sqs.QueueArgs{DelaySeconds: pulumi.Int(1)}, pulumi.Parent(g))
	if err != nil {
		return err
	}
	_, err = sqs.NewQueue(ctx, "outside", &sqs.QueueArgs{DelaySeconds: pulumi.Int(1)})
	if err != nil {
		return err
	}
	_, err = ebs.NewVolume(ctx, "data", &ebs.VolumeArgs{AvailabilityZone: pulumi.String("us-east-1a")}, pulumi.Parent(g))
	return err
}
