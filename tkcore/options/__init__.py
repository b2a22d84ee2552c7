"""The options that a user gives, each written once for the library, the command and a study's script."""
