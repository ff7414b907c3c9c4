"""Read Python and Sage, by following the tree that `ast` gives. Nothing in a file is executed.

| Module                  | Job                                                                 |
|-------------------------|---------------------------------------------------------------------|
| source                  | parse a file, Sage's syntax too, and find the names that it binds   |
| values, state           | the objects of a run; scopes, and what one call leaves for the next |
| arithmetic, modulus     | operators on integers and elements; integers modulo p               |
| objects, library        | attributes, items and iteration; the built-in functions             |
| expressions, statements | run the tree                                                        |
| loading, reader         | run what lies outside the functions; call one on every path         |
"""

from isoproof.readers.python.reader import read_python

__all__ = ["read_python"]
