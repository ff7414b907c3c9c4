"""The search for primes of a given form."""
