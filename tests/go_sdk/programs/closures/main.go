package main

import (
	"fmt"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/kms"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() { pulumi.Run(run) }

type option func(*kms.KeyArgs)

func described(text string) option {
	return func(args *kms.KeyArgs) { args.Description = pulumi.String(text) }
}

func rotated(args *kms.KeyArgs) { args.EnableKeyRotation = pulumi.Bool(true) }

func counter(prefix string) func() string {
	n := 0
	return func() string {
		n++
		return fmt.Sprintf("%s-%d", prefix, n)
	}
}

func run(ctx *pulumi.Context) error {
	next := counter("key")
	days := 7
	key := func(options ...option) (err error) {
		args := kms.KeyArgs{DeletionWindowInDays: pulumi.Int(days)}
		for _, apply := range options {
			apply(&args)
		}
		_, err = kms.NewKey(ctx, next(), &args)
		return
	}
	if err := key(); err != nil {
		return err
	}
	days = 30
	return key(described("backups"), rotated)
}
