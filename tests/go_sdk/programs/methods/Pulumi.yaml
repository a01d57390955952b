name: methods
runtime: go
