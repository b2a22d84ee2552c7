"""The experiments of Pighin (2010) and Moschitti (2006), on open data. See docs/reproduction.md."""
