"""Sizes in bytes."""

MEGABYTE = 1 << 20
GIGABYTE = 1 << 30
