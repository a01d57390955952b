package service

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/sqs"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

type inbox struct{ pulumi.ResourceState }

func newInbox(ctx *pulumi.Context, name string, parent pulumi.Resource) error {
	var self inbox
	err := ctx.RegisterComponentResource("shop:index:Inbox", name+"-inbox", &self, pulumi.Parent(parent))
	if err != nil {
		return err
	}
	_, err = sqs.NewQueue(ctx, name+"-jobs", &sqs.QueueArgs{FifoQueue: pulumi.Bool(true)}, pulumi.Parent(&self))
	return err
}
