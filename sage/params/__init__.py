"""Parameter sets: primes, curves and public bases."""
