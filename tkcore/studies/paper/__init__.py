"""What a paper says of the user's own work on a study, and the script that repeats it."""
