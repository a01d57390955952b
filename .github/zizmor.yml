# Both are in what dist generates. The values are its own plan and the name of a tag, which only a maintainer can push,
# and no target uses a container.
rules:
  template-injection:
    ignore: [release.yml]
  unpinned-images:
    ignore: [release.yml]
