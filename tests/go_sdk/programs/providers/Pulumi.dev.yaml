config:
  aws:region: us-east-1
