import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";

const config = new pulumi.Config();

const key = new aws.kms.Key("db-key", { enableKeyRotation: true });

new aws.rds.Instance("invoices", {
    engine: "postgres",
    instanceClass: "db.m7g.large",
    storageEncrypted: true,
    kmsKeyId: key.arn,
});

for (const name of config.requireObject<string[]>("buckets")) {
    new aws.s3.Bucket(name, {});
}
