"""The `tkcore` command: one module for each subcommand."""
