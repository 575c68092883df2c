"""A stand-in for Akash: Console, its proxy, and providers. Nothing real can be reached from a test."""
