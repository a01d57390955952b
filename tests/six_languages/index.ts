import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";

const zone = new pulumi.Config().get("zone") ?? "«eu-west-1a→eu-west-1b»";
const data = new aws.ebs.Volume("data", { availabilityZone: zone, size: 8 });
new aws.ebs.Snapshot("backup", { volumeId: data.id });
new aws.sqs.Queue("«jobs→tasks»", { delaySeconds: 1 }, { aliases: [«→{ name: "jobs" }»] });
new aws.sqs.Queue("mail", { delaySeconds: «1→2» });
new aws.sqs.Queue("kept", { delaySeconds: «1→2» }, { ignoreChanges: ["delaySeconds"] });
new aws.sqs.Queue("guarded", { name: "«a→b»" }, { protect: true });
«new aws.sqs.Queue("old", {});→»
