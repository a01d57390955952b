name: reports
runtime: python
