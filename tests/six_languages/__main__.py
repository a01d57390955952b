import pulumi
import pulumi_aws as aws

zone = pulumi.Config().get("zone") or "«eu-west-1a→eu-west-1b»"
data = aws.ebs.Volume("data", availability_zone=zone, size=8)
aws.ebs.Snapshot("backup", volume_id=data.id)
aws.sqs.Queue("«jobs→tasks»", delay_seconds=1, opts=pulumi.ResourceOptions(aliases=[«→pulumi.Alias(name="jobs")»]))
aws.sqs.Queue("mail", delay_seconds=«1→2»)
aws.sqs.Queue("kept", delay_seconds=«1→2», opts=pulumi.ResourceOptions(ignore_changes=["delaySeconds"]))
aws.sqs.Queue("guarded", name="«a→b»", opts=pulumi.ResourceOptions(protect=True))
«aws.sqs.Queue("old")→»
