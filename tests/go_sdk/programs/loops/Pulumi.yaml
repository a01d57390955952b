name: loops
runtime: go
