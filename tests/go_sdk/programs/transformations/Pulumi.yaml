name: transformations
runtime: go
