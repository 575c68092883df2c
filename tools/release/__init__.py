"""Makes the packages and the release, from programs that are already built. ./dev calls it."""
