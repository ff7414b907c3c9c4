"""The families of vectors: each module lists its operations in `OPERATIONS`."""
