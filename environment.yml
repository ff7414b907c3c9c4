channels:
  - conda-forge
  - nodefaults
dependencies:
  - sagelib=10.9
  - python=3.12
  - pip
