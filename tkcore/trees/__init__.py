"""Trees, sentences, the bracket syntax, and the packed arrays that compiled code reads."""
