name: closures
runtime: go
