config:
  aws:region: eu-west-1
  billing:buckets: [receipts, exports]
