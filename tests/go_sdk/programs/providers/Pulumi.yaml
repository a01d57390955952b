name: providers
runtime: go
