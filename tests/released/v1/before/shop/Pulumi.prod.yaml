config:
  shop:suffix: prod-1
