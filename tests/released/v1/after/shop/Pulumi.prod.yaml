config:
  shop:suffix: prod-2
