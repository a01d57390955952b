config:
  shop:suffix: dev
