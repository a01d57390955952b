name: network
runtime: yaml
resources:
  main:
    type: aws-native:ec2:Vpc
    properties:
      cidrBlock: 10.1.0.0/16
  crate:
    type: orchard:Crate
    properties:
      variety: fuji
    options:
      ignoreChanges: [wieght]
