name: packages
runtime: go
