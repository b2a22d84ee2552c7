"""Dependencies with a row or record for each word, whose fields are known by their names."""
