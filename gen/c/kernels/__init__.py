"""The kernel compiler: from proved programs to C or assembly for one prime.

docs/reference/back-ends.md lists its passes in order.
"""
