"""Read Rust, Go and Magma: statements that were pasted, or the chosen functions of a file.

| Module                  | Job                                                              |
|-------------------------|------------------------------------------------------------------|
| syntax                  | tokens, the tree, and the expressions that the three share       |
| rust, go, magma         | each language's statements, and where its functions are          |
| storage                 | variables, members and pointers; copies that may be aliases      |
| expressions, statements | run the tree                                                     |
| calls                   | the file's functions by their bodies; the field's by their names |
| reader                  | call the chosen functions on every path; collect their results   |
"""

from isoproof.readers.pasted.reader import read_pasted

__all__ = ["read_pasted"]
