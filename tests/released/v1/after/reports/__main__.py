import pulumi_aws as aws


def table(name, key):
    aws.s3.Bucket(name, bucket=key)


table("daily", "daily-v2")
aws.s3.Bucket("monthly")
