"""The nodes of many sentences as flat arrays, built once for many queries."""
