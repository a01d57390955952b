package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() { pulumi.Run(run) }

func run(ctx *pulumi.Context) error {
	shared := base{prefix: "shop"}
	parts := []deployer{
		&queue{base: shared, delay: 5},
		(&queue{base: base{prefix: "mail"}}).delayed(30),
		topic{base: &shared},
	}
	shared.rename("store")
	for _, part := range parts {
		if err := part.deploy(ctx); err != nil {
			return err
		}
	}
	return nil
}
