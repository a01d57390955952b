package main

import (
	"fmt"
	"strconv"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ebs"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() { pulumi.Run(run) }

type disk struct {
	zone string
	size int
}

func grown(d disk) disk {
	d.size *= 2
	return d
}

func move(d *disk, zone string) { d.zone = zone }

func encrypt(args *ebs.VolumeArgs) { args.Encrypted = pulumi.BoolPtr(true) }

func run(ctx *pulumi.Context) error {
	first := disk{zone: "us-east-1a", size: 10}
	copied := first
	shared := &first
	shared.size++
	move(&copied, "us-east-1b")
	disks := []disk{first, copied}
	// The loop's variable is a copy, so only the write by index lasts.
	for i, d := range disks {
		d.size = 1
		disks[i].size += i
	}
	for i, d := range append(disks, grown(disks[0])) {
		args := &ebs.VolumeArgs{AvailabilityZone: pulumi.String(d.zone)}
		args.Size = pulumi.Int(d.size)
		tags := pulumi.StringMap{"draft": pulumi.String("yes")}
		args.Tags = tags
		tags["index"] = pulumi.String(strconv.Itoa(i))
		if i == 1 {
			encrypt(args)
			delete(tags, "draft")
		}
		if _, err := ebs.NewVolume(ctx, fmt.Sprintf("disk-%d", i), args); err != nil {
			return err
		}
	}
	return nil
}
