new aws.sqs.Queue("old", {}, { ignoreChanges: ["tagz"] });
