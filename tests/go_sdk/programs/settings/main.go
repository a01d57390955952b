package main

import (
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ebs"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/sns"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/sqs"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
)

func main() { pulumi.Run(run) }

func run(ctx *pulumi.Context) error {
	cfg := config.New(ctx, "")
	size := cfg.GetInt("size")
	if size == 0 {
		size = 8
	}
	tier := cfg.Get("tier")
	if tier == "" {
		tier = "gp3"
	}
	_, err := ebs.NewVolume(ctx, ctx.Project()+"-"+ctx.Stack(), &ebs.VolumeArgs{
		AvailabilityZone: pulumi.String(config.Require(ctx, "aws:region") + cfg.Require("zone")),
		Size:             pulumi.Int(size),
		Type:             pulumi.String(tier),
		Encrypted:        pulumi.Bool(cfg.RequireBool("encrypted")),
	})
	if err != nil {
		return err
	}
	if cfg.GetBool("audit") {
		if _, err := sns.NewTopic(ctx, "audit", nil); err != nil {
			return err
		}
	}
	for _, team := range strings.Split(cfg.Require("teams"), ",") {
		team = strings.TrimSpace(team)
		_, err := sqs.NewQueue(ctx, strings.ToLower(strings.ReplaceAll(team, " ", "-")), &sqs.QueueArgs{
			Tags: pulumi.StringMap{
				"team": pulumi.String(strings.ToUpper(team)),
				"path": pulumi.String(strings.Join([]string{ctx.Stack(), strings.TrimPrefix(team, "Data ")}, "/")),
			},
		})
		if err != nil {
			return err
		}
	}
	return nil
}
