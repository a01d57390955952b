variables:
  zone: «eu-west-1a→eu-west-1b»
resources:
  data:
    type: aws:ebs:Volume
    properties: { availabilityZone: "${zone}", size: 8 }
  backup:
    type: aws:ebs:Snapshot
    properties: { volumeId: "${data.id}" }
  «jobs→tasks»:
    type: aws:sqs:Queue
    properties: { delaySeconds: 1 }
    options: { aliases: [«→"urn:pulumi:prod::shop::aws:sqs/queue:Queue::jobs"»] }
  mail:
    type: aws:sqs:Queue
    properties: { delaySeconds: «1→2» }
  kept:
    type: aws:sqs:Queue
    properties: { delaySeconds: «1→2» }
    options: { ignoreChanges: [delaySeconds] }
  guarded:
    type: aws:sqs:Queue
    properties: { name: «a→b» }
    options: { protect: true }
  «old: { type: "aws:sqs:Queue" }→»
