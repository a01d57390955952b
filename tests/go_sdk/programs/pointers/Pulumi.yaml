name: pointers
runtime: go
