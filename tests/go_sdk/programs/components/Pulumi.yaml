name: components
runtime: go
