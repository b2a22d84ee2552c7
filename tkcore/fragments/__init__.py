"""The miners, the fragment index and decoding."""
