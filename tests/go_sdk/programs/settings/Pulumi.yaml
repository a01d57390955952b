name: settings
runtime: go
