"""Trees, sentences, treebanks, views, and the packed arrays that compiled code reads."""
