package main

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/sns"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"pulint/gosdk/programs/components/service"
)

func main() { pulumi.Run(run) }

func run(ctx *pulumi.Context) error {
	for _, name := range []string{"api", "web"} {
		s, err := service.New(ctx, name, service.Args{Scanned: name == "api"})
		if err != nil {
			return err
		}
		_, err = sns.NewTopic(ctx, name+"-pushes", nil, pulumi.Parent(s.Images))
		if err != nil {
			return err
		}
	}
	return nil
}
