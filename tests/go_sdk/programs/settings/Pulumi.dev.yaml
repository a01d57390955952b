config:
  aws:region: us-east-1
  settings:zone: b
  settings:size: "40"
  settings:encrypted: "true"
  settings:teams: Web, Data Science
