config:
  shop:suffix: test
