package main

import (
	"fmt"
	"strconv"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ebs"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ecr"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/sns"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/sqs"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() { pulumi.Run(run) }

func run(ctx *pulumi.Context) error {
	zones := []string{"a", "b", "c", "d"}
	for i, zone := range zones[1:] {
		if zone == "c" {
			continue
		}
		_, err := ebs.NewVolume(ctx, fmt.Sprintf("data-%02d", i), &ebs.VolumeArgs{
			AvailabilityZone: pulumi.String("us-east-1" + zone),
			Size:             pulumi.Int(25 * (i + 1) / 2),
		})
		if err != nil {
			return err
		}
	}
	for name, delay := range map[string]int{"fast": 0, "slow": 90} {
		_, err := sqs.NewQueue(ctx, name, &sqs.QueueArgs{DelaySeconds: pulumi.Int(delay)})
		if err != nil {
			return err
		}
	}
	for i := 0; i < 10; i += 2 {
		var kind string
		switch {
		case i == 0:
			kind = "first"
		case i%4 == 0:
			kind = "fourth"
		default:
			kind = "other"
		}
		_, err := sns.NewTopic(ctx, "topic-"+strconv.Itoa(i), &sns.TopicArgs{DisplayName: pulumi.String(kind)})
		if err != nil {
			return err
		}
		if i >= 4 {
			break
		}
	}
	for i := range 2 {
		_, err := ecr.NewRepository(ctx, fmt.Sprintf("images-%v", i), &ecr.RepositoryArgs{ForceDelete: pulumi.Bool(i > 0)})
		if err != nil {
			return err
		}
	}
	return nil
}
