channels:
  - conda-forge
dependencies:
  - sagelib=10.9
  - python=3.12
  - pip
