name: vm
runtime: nodejs
