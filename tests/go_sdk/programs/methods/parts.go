package main

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/sns"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/sqs"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

type deployer interface {
	deploy(ctx *pulumi.Context) error
}

type base struct{ prefix string }

func (b base) name(suffix string) string { return b.prefix + "-" + suffix }

func (b *base) rename(prefix string) { b.prefix = prefix }

type queue struct {
	base
	delay int
}

func (q *queue) delayed(seconds int) *queue {
	q.delay = seconds
	return q
}

func (q *queue) deploy(ctx *pulumi.Context) error {
	_, err := sqs.NewQueue(ctx, q.name("queue"), &sqs.QueueArgs{DelaySeconds: pulumi.Int(q.delay)})
	return err
}

type topic struct{ *base }

func (t topic) name(suffix string) string { return t.base.name(suffix) + "s" }

func (t topic) deploy(ctx *pulumi.Context) error {
	_, err := sns.NewTopic(ctx, t.name("event"), &sns.TopicArgs{DisplayName: pulumi.String(t.prefix)})
	return err
}
