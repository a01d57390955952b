import * as pulumi from "@pulumi/pulumi";
import * as aws from "@pulumi/aws";
import * as vsphere from "@pulumi/vsphere";

const suffix = new pulumi.Config().require("suffix");
new aws.s3.Bucket("exports", { bucket: `exports-${suffix}` });
new aws.s3.Bucket("records", { bucket: "records-v1" });
new aws.s3.Bucket("ledger", { bucket: "ledger-v1" }, { protect: true });
new aws.s3.Bucket("archive", { bucket: "archive-v1" }, { retainOnDelete: true });
new aws.s3.Bucket("scans", {});
new aws.s3.Bucket("uploads", {});
new aws.iam.Role("deploy", { name: "deploy", path: "/a/", assumeRolePolicy: "{}" });
new aws.iam.Policy("read", {
    policy: "{}",
    description: "A description that is much longer than the sixty characters of a label, first draft",
});
new aws.sqs.Queue("jobs", { delaySeconds: 5 }, { ignoreChanges: ["delaySeconds"] });
new vsphere.VirtualMachine("builder", {
    resourcePoolId: "pool-1",
    disks: [
        { label: "data", size: 90, storagePolicyId: "tin" },
    ],
}, { ignoreChanges: ["disks[*].storagePolicyId"] });

new aws.sqs.Queue("mail", {}, { ignoreChanges: ["delaySecnds", "arn"] });
new aws.sqs.Queue("audit", {}, { ignoreChanges: ["maxMessageSize"] });
